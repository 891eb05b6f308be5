#pragma once

#include <set>
#include <string>
#include <vector>

namespace cubesvd {

/// Finds the zone that the times of an input are in, so that they are binned by their own clock.
class ZoneFinder {
 public:
  /// Records the zone that a typed column declares.
  void add_name(const std::string& zone) { names_.insert(zone); }
  /// Records a time that was written with this offset from UTC.
  void add_offset(double unix_time, double offset);

  /// The name of the zone, or an empty text for UTC. It is the zone that the columns declare, or
  /// the offset that all times share, or a zone whose summer time explains the offsets. A notice is
  /// added if the zone is not UTC, or if UTC is chosen because the times are in several zones.
  [[nodiscard]] std::string choose(std::vector<std::string>& notices) const;

 private:
  [[nodiscard]] std::vector<std::string> candidates() const;

  std::set<std::string> names_;
  /// Pairs of a Unix time, rounded down to a quarter of an hour, and the offset it was written
  /// with.
  std::set<std::pair<double, double>> offsets_;
  std::pair<double, double> last_;
};

}  // namespace cubesvd
