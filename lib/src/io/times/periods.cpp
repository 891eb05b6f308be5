#include "io/times/periods.hpp"

#include <date/iso_week.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "data/calendar.hpp"

namespace cubesvd {

double within_second(double whole, double fraction) {
  const double sum = whole + fraction;
  return sum < whole + 1 ? sum : std::nextafter(whole + 1, whole);
}

std::string utc_text(double unix_time) {
  const std::string text = iso_text(std::floor(unix_time));
  return text + (text.find('T') == std::string::npos ? "T00:00:00Z" : "Z");
}

std::string period_of(double clock, TimeUnit unit) {
  const auto days = static_cast<int>(std::floor(clock / kSecondsPerDay));
  const auto hour = static_cast<int>((std::floor(clock) - kSecondsPerDay * days) / kSecondsPerHour);
  const date::sys_days day{date::days(days)};
  const date::year_month_day parts(day);
  const auto year = static_cast<int>(parts.year());
  const auto month = static_cast<unsigned>(parts.month());
  switch (unit) {
    case TimeUnit::hour:
      return fmt::format("{}T{:02}", period_of(clock, TimeUnit::day), hour);
    case TimeUnit::day:
      return fmt::format("{:04}-{:02}-{:02}", year, month, static_cast<unsigned>(parts.day()));
    case TimeUnit::month:
      return fmt::format("{:04}-{:02}", year, month);
    case TimeUnit::year:
      return fmt::format("{:04}", year);
    case TimeUnit::week: {
      const iso_week::year_weeknum_weekday week(day);
      return fmt::format("{:04}-W{:02}", static_cast<int>(week.year()),
                         static_cast<unsigned>(week.weeknum()));
    }
    case TimeUnit::weekday:
      return std::string(period_names(unit)[date::weekday(day).iso_encoding() - 1]);
    case TimeUnit::hour_of_day:
      return fmt::to_string(hour);
    case TimeUnit::month_of_year:
      return std::string(period_names(unit)[month - 1]);
  }
  return {};
}

std::string iso_text(double clock) {
  constexpr long long kMicrosPerSecond = 1'000'000;
  constexpr long long kMicrosPerMinute = 60 * kMicrosPerSecond;
  constexpr long long kMicrosPerHour = 60 * kMicrosPerMinute;
  if (std::fmod(clock, kSecondsPerDay) == 0) return period_of(clock, TimeUnit::day);
  const double seconds_in_hour = clock - kSecondsPerHour * std::floor(clock / kSecondsPerHour);
  // Rounding must not carry into the next hour.
  const auto micros = std::min(std::llround(1e6 * seconds_in_hour), kMicrosPerHour - 1);
  const auto fraction = micros % kMicrosPerSecond;
  return fmt::format("{}:{:02}:{:02}{}", period_of(clock, TimeUnit::hour),
                     micros / kMicrosPerMinute, micros / kMicrosPerSecond % 60,
                     fraction == 0 ? "" : fmt::format(".{:06}", fraction));
}

}  // namespace cubesvd
