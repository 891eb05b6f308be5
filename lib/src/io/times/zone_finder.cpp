#include "io/times/zone_finder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/times/time_zone.hpp"

namespace cubesvd {
namespace {

std::string offset_name(double offset) {
  const auto minutes = std::lround(std::abs(offset) / 60);
  return fmt::format("{}{:02}:{:02}", offset < 0 ? '-' : '+', minutes / 60, minutes % 60);
}

bool names_utc(const std::string& zone) {
  return zone == "UTC" || zone == "Etc/UTC" || zone == "GMT" || zone == "+00:00";
}

}  // namespace

void ZoneFinder::add_offset(double unix_time, double offset) {
  constexpr double kQuarterHour = 900;
  const std::pair sample(kQuarterHour * std::floor(unix_time / kQuarterHour), offset);
  // Rows often come in order of time, so comparing with the last sample saves most insertions.
  if (offsets_.empty() || sample != last_) offsets_.insert(sample);
  last_ = sample;
}

std::vector<std::string> ZoneFinder::candidates() const {
  if (names_.size() == 1) return {*names_.begin()};
  if (std::ranges::all_of(names_, names_utc) && offsets_.empty()) return {"UTC"};
  if (!names_.empty()) return {};
  // Try a fixed offset first, and then one zone for each widely used rule of summer time.
  return {offset_name(offsets_.begin()->second),
          "Europe/Berlin",
          "Europe/London",
          "Europe/Athens",
          "Europe/Moscow",
          "America/New_York",
          "America/Chicago",
          "America/Denver",
          "America/Los_Angeles",
          "America/Anchorage",
          "America/Halifax",
          "America/St_Johns",
          "America/Mexico_City",
          "America/Santiago",
          "America/Sao_Paulo",
          "Australia/Sydney",
          "Australia/Adelaide",
          "Pacific/Auckland",
          "Asia/Jerusalem",
          "Asia/Tehran",
          "Africa/Cairo"};
}

std::string ZoneFinder::choose(std::vector<std::string>& notices) const {
  for (const std::string& name : candidates()) {
    const TimeZone zone(name);
    const auto fits = [&](const std::pair<double, double>& sample) {
      return zone.clock_time(sample.first) - sample.first == sample.second;
    };
    if (!std::ranges::all_of(offsets_, fits)) continue;
    if (names_utc(name)) return {};
    notices.push_back(fmt::format(
        "the bins go by the clock of {}, as the times do; `time-zone` chooses another", name));
    return name;
  }
  notices.emplace_back(
      "the times are of several zones, so the bins go by UTC; `time-zone` chooses another");
  return {};
}

}  // namespace cubesvd
