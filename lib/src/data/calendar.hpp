#pragma once

#include <span>

#include "cubesvd/data/time_unit.hpp"

namespace cubesvd {

/// The names of the weekdays or of the months, in calendar order. Empty for any other unit.
inline std::span<const std::string_view> period_names(TimeUnit unit) {
  static constexpr std::array<std::string_view, 7> kWeekdays{
      "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"};
  static constexpr std::array<std::string_view, 12> kMonths{
      "January", "February", "March",     "April",   "May",      "June",
      "July",    "August",   "September", "October", "November", "December"};
  if (unit == TimeUnit::weekday) return kWeekdays;
  if (unit == TimeUnit::month_of_year) return kMonths;
  return {};
}

}  // namespace cubesvd
