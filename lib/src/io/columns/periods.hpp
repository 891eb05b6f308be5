#pragma once

#include <string>

#include "cubesvd/data/schema.hpp"

// Unix times as labels, in UTC.
namespace cubesvd {

/// As seconds this is the year 5138, and as milliseconds 1973.
inline constexpr double kMostSeconds = 1e11;

/// Such as "2010-03" for a month, or "2010-03-07T14" for an hour.
[[nodiscard]] std::string period_of(double seconds, TimeUnit unit);

/// To the microsecond. A midnight is only its date.
[[nodiscard]] std::string iso_text(double seconds);

}  // namespace cubesvd
