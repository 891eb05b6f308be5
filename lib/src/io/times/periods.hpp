#pragma once

#include <string>

#include "cubesvd/data/time_unit.hpp"

namespace cubesvd {

/// As seconds this is the year 5138, and as milliseconds 1973.
inline constexpr double kMostSeconds = 1e11;

/// Just past the year 9999, which databases write for "never".
inline constexpr double kLastSecond = 2.535e11;
/// Unix seconds from here, in 1979, to 2096 are taken for recent times.
inline constexpr double kFirstRecentSecond = 3e8;

/// `whole` seconds and a fraction below 1. A plain sum could round up to the next second, and so
/// into the next day or year.
[[nodiscard]] double within_second(double whole, double fraction);

/// The label of the period in which a clock shows this.
[[nodiscard]] std::string period_of(double clock, TimeUnit unit);

/// What a clock shows, to the microsecond. A midnight is only its date.
[[nodiscard]] std::string iso_text(double clock);
/// An instant to the second, as in "2024-03-01T00:00:00Z".
[[nodiscard]] std::string utc_text(double unix_time);

}  // namespace cubesvd
