#include "io/columns/periods.hpp"

#include <fmt/format.h>

#include <cmath>
#include <ctime>

namespace cubesvd {

std::string period_of(double seconds, TimeUnit unit) {
  const auto time = static_cast<std::time_t>(std::floor(seconds));
  std::tm parts{};
  ::gmtime_r(&time, &parts);
  std::string label = fmt::format("{:04}", parts.tm_year + 1900);
  if (unit <= TimeUnit::month) label += fmt::format("-{:02}", parts.tm_mon + 1);
  if (unit <= TimeUnit::day) label += fmt::format("-{:02}", parts.tm_mday);
  if (unit == TimeUnit::hour) label += fmt::format("T{:02}", parts.tm_hour);
  return label;
}

std::string iso_text(double seconds) {
  if (std::fmod(seconds, 86'400) == 0) return period_of(seconds, TimeUnit::day);
  const auto micros = std::llround(1e6 * (seconds - 3600 * std::floor(seconds / 3600)));
  return fmt::format("{}:{:02}:{:02}{}", period_of(seconds, TimeUnit::hour), micros / 60'000'000,
                     micros / 1'000'000 % 60,
                     micros % 1'000'000 == 0 ? "" : fmt::format(".{:06}", micros % 1'000'000));
}

}  // namespace cubesvd
