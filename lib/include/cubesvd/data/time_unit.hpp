#pragma once

#include <array>
#include <string_view>

namespace cubesvd {

/// The unit by which times are binned. In the order of the enumerators, the labels look like
/// "2010-03-07T14", "2010-03-07", "2010-03", "2010", "2010-W09" (ISO 8601), and for the cyclic
/// units "Sunday", "14" and "March".
enum class TimeUnit { hour, day, month, year, week, weekday, hour_of_day, month_of_year };
inline constexpr std::array<std::string_view, 8> kTimeUnitNames{
    "hour", "day", "month", "year", "week", "weekday", "hour-of-day", "month-of-year"};

}  // namespace cubesvd
