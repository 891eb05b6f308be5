#pragma once

#include <string>

#include "cubesvd/data/time_unit.hpp"

namespace cubesvd {

/// A Unix time from this size on is taken to be in a finer unit than seconds. As seconds it would
/// be in the year 5138, and as milliseconds it is in 1973.
inline constexpr double kMostSeconds = 1e11;

inline constexpr double kSecondsPerHour = 3600;
inline constexpr double kSecondsPerDay = 86'400;

/// Unix seconds just past the year 9999, which databases write for "never".
inline constexpr double kLastSecond = 2.535e11;
/// Unix seconds from this one (in 1979) up to the year 2096 count as recent times.
inline constexpr double kFirstRecentSecond = 3e8;

/// Adds a fraction below 1 to `whole` seconds, and keeps the result inside that second. A plain sum
/// could round up to the next second, and so into the next day or year.
[[nodiscard]] double within_second(double whole, double fraction);

/// The label of the period that contains `clock`, a local time as in `ClockTime::seconds`.
[[nodiscard]] std::string period_of(double clock, TimeUnit unit);

/// The local time `clock` in ISO 8601, to the microsecond. Midnight is written as the date alone.
[[nodiscard]] std::string iso_text(double clock);
/// An instant to the second, as in "2024-03-01T00:00:00Z".
[[nodiscard]] std::string utc_text(double unix_time);

}  // namespace cubesvd
