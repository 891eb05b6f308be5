#pragma once

#include <string>

#include "cubesvd/data/time_unit.hpp"

namespace cubesvd {

/// As seconds this is the year 5138, and as milliseconds 1973.
inline constexpr double kMostSeconds = 1e11;

/// The label of the period in which a clock shows this.
[[nodiscard]] std::string period_of(double clock, TimeUnit unit);

/// What a clock shows, to the microsecond. A midnight is only its date.
[[nodiscard]] std::string iso_text(double clock);

}  // namespace cubesvd
