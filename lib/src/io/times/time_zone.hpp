#pragma once

#include <cctz/time_zone.h>

#include <optional>
#include <string>
#include <string_view>

namespace cubesvd {

/// A time as it is written.
struct ClockTime {
  /// What the clock shows, in seconds since it showed 1970-01-01 00:00.
  double seconds = 0;
  /// How many seconds that clock is ahead of UTC, if the text says so.
  std::optional<double> offset;
  /// Whether the text goes down to the day, and to the hour.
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

  /// The Unix time. Without an offset, the clock is this zone's. Of an hour that it shows twice,
  /// the first counts.
  [[nodiscard]] double unix_time(const ClockTime& time) const;
  /// The same if this zone's clock went by `abbreviation`, such as "CEST", when it showed that.
  [[nodiscard]] std::optional<double> unix_time(double clock, std::string_view abbreviation) const;
  /// What this zone's clock shows then.
  [[nodiscard]] double clock_time(double unix_time) const;

 private:
  explicit TimeZone(cctz::time_zone zone) : zone_(zone) {}

  cctz::time_zone zone_;
};

}  // namespace cubesvd
