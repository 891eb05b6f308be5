#pragma once

#include <array>
#include <string_view>

namespace cubesvd {

/// What times are binned by. The labels are like "2010-03-07T14", "2010-03-07", "2010-03", "2010"
/// and ISO 8601's "2010-W09"; and for the units that come round again, "Sunday", "14" and "March".
enum class TimeUnit { hour, day, month, year, week, weekday, hour_of_day, month_of_year };
inline constexpr std::array<std::string_view, 8> kTimeUnitNames{
    "hour", "day", "month", "year", "week", "weekday", "hour-of-day", "month-of-year"};

}  // namespace cubesvd
