#include "io/times/time_zone.hpp"

#include <fmt/format.h>

#include <cmath>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "io/times/iso_time.hpp"
#include "io/times/periods.hpp"

namespace cubesvd {
namespace {

cctz::civil_second as_civil(double clock) {
  return cctz::civil_second() + std::llround(std::floor(clock));
}

double with_fraction(cctz::time_point<cctz::seconds> instant, double clock) {
  return within_second(static_cast<double>(instant.time_since_epoch().count()),
                       clock - std::floor(clock));
}

}  // namespace

TimeZone::TimeZone(const std::string& name) {
  if (name.empty()) return;
  if (const auto offset = iso_offset(name)) {
    zone_ = cctz::fixed_time_zone(cctz::seconds(std::llround(*offset)));
  } else if (const auto found = find(name)) {
    zone_ = found->zone_;
  } else {
    throw InvalidArgument(fmt::format(
        "there is no time zone {}; give a name such as Europe/Berlin, or an offset such as +05:30",
        in_quotes(name)));
  }
}

std::optional<TimeZone> TimeZone::find(const std::string& name) {
  // cctz uses the name as a path, and the name may come from an input file, so accept only plain
  // names. The capital letter also rules out "localtime", which would differ between machines.
  const bool is_plain = !name.empty() && name[0] >= 'A' && name[0] <= 'Z' &&
                        name.find_first_of(".:") == std::string::npos;
  if (!is_plain) return std::nullopt;
  cctz::time_zone zone;
  if (!cctz::load_time_zone(name, &zone)) return std::nullopt;
  return TimeZone(zone);
}

double TimeZone::unix_time(const ClockTime& time) const {
  // A default-constructed cctz::time_zone is UTC.
  if (time.offset || zone_ == cctz::time_zone()) return time.seconds - time.offset.value_or(0);
  return with_fraction(zone_.lookup(as_civil(time.seconds)).pre, time.seconds);
}

std::optional<double> TimeZone::unix_time(double clock, std::string_view abbreviation) const {
  const auto choices = zone_.lookup(as_civil(clock));
  for (const auto instant : {choices.pre, choices.post}) {
    if (zone_.lookup(instant).abbr == abbreviation) return with_fraction(instant, clock);
  }
  return std::nullopt;
}

double TimeZone::clock_time(double unix_time) const {
  if (zone_ == cctz::time_zone()) return unix_time;
  const cctz::time_point<cctz::seconds> instant(cctz::seconds(std::llround(std::floor(unix_time))));
  return unix_time + zone_.lookup(instant).offset;
}

}  // namespace cubesvd
