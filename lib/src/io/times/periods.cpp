#include "io/times/periods.hpp"

#include <date/iso_week.h>
#include <fmt/format.h>

#include <cmath>

#include "data/calendar.hpp"

namespace cubesvd {

std::string period_of(const cctz::civil_second& time, TimeUnit unit) {
  const auto day = date::sys_days(date::days(cctz::civil_day(time) - cctz::civil_day()));
  switch (unit) {
    case TimeUnit::hour:
      return fmt::format("{}T{:02}", period_of(time, TimeUnit::day), time.hour());
    case TimeUnit::day:
      return fmt::format("{:04}-{:02}-{:02}", time.year(), time.month(), time.day());
    case TimeUnit::month:
      return fmt::format("{:04}-{:02}", time.year(), time.month());
    case TimeUnit::year:
      return fmt::format("{:04}", time.year());
    case TimeUnit::week: {
      const iso_week::year_weeknum_weekday week(day);
      return fmt::format("{:04}-W{:02}", static_cast<int>(week.year()),
                         static_cast<unsigned>(week.weeknum()));
    }
    case TimeUnit::weekday:
      return std::string(period_names(unit)[date::weekday(day).iso_encoding() - 1]);
    case TimeUnit::hour_of_day:
      return fmt::to_string(time.hour());
    case TimeUnit::month_of_year:
      return std::string(period_names(unit)[time.month() - 1]);
  }
  return {};
}

std::string iso_text(double seconds) {
  const cctz::civil_second time = cctz::civil_second() + std::llround(std::floor(seconds));
  if (std::fmod(seconds, 86'400) == 0) return period_of(time, TimeUnit::day);
  const auto micros = std::min(std::llround(1e6 * (seconds - std::floor(seconds))), 999'999LL);
  return fmt::format("{}:{:02}:{:02}{}", period_of(time, TimeUnit::hour), time.minute(),
                     time.second(), micros == 0 ? "" : fmt::format(".{:06}", micros));
}

}  // namespace cubesvd
