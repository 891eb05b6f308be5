#pragma once

#include <cctz/time_zone.h>

#include <optional>
#include <string>
#include <string_view>

namespace cubesvd {

/// A time as it is written.
struct ClockTime {
  /// The local time, in seconds since 1970-01-01 00:00 on the same clock.
  double seconds = 0;
  /// How many seconds that clock is ahead of UTC, if the text says so.
  std::optional<double> offset;
  /// Whether the text gives the day, and whether it gives the hour.
  bool has_day = true;
  bool has_hour = true;
};

class TimeZone {
 public:
  /// @param name such as "Europe/Berlin" or "+05:30", or empty for UTC.
  /// @throws InvalidArgument if there is no such zone.
  explicit TimeZone(const std::string& name);
  /// A zone of the system's database.
  [[nodiscard]] static std::optional<TimeZone> find(const std::string& name);

  /// Converts to Unix time. A time without an offset is taken as local to this zone. In the hour
  /// that repeats when summer time ends, the first occurrence is chosen.
  [[nodiscard]] double unix_time(const ClockTime& time) const;
  /// Converts the local time `clock` to Unix time, if this zone used `abbreviation`, such as
  /// "CEST", at that time.
  [[nodiscard]] std::optional<double> unix_time(double clock, std::string_view abbreviation) const;
  /// Converts a Unix time to this zone's local time.
  [[nodiscard]] double clock_time(double unix_time) const;

 private:
  explicit TimeZone(cctz::time_zone zone) : zone_(zone) {}

  cctz::time_zone zone_;
};

}  // namespace cubesvd
