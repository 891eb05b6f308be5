#pragma once

#include <optional>
#include <string_view>

#include "io/times/time_zone.hpp"

namespace cubesvd {

/// Parses an ISO 8601 calendar, week or ordinal date, optionally with a time and an offset. It also
/// accepts what databases and spreadsheets write: a space for the T, slashes or dots in the date,
/// no leading zeros, and "UTC".
[[nodiscard]] std::optional<ClockTime> iso_time(std::string_view text);

/// The seconds of an offset such as "+05:30", "UTC-08" or "Z".
[[nodiscard]] std::optional<double> iso_offset(std::string_view text);

}  // namespace cubesvd
