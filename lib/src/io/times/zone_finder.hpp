#pragma once

#include <set>
#include <string>
#include <vector>

namespace cubesvd {

/// Finds the zone that the times of an input are in, so that they are binned by their own clock.
class ZoneFinder {
 public:
  /// The zone of a typed column.
  void add_name(const std::string& zone) { names_.insert(zone); }
  /// A time that was written with this offset.
  void add_offset(double unix_time, double offset);

  /// The zone, or nothing for UTC: the one that the columns name, the one offset that all times
  /// have, or a zone whose summer time explains their offsets. It tells the user of any but UTC,
  /// and if the times have several.
  [[nodiscard]] std::string choose(std::vector<std::string>& notices) const;

 private:
  [[nodiscard]] std::vector<std::string> candidates() const;

  std::set<std::string> names_;
  /// The start of each quarter of an hour that has a time, with that time's offset.
  std::set<std::pair<double, double>> offsets_;
  std::pair<double, double> last_;
};

}  // namespace cubesvd
