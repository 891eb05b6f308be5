#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cubesvd/io/record_source.hpp"

namespace cubesvd {

/// Reads one column of times: Unix times, ISO 8601, or what a given format describes.
///
/// The unit of Unix times is known only from the whole column, since a small number of
/// milliseconds looks like seconds. So `parse` gives a count, and `seconds_per_count` its unit.
class TimeParser {
 public:
  /// @param format empty, "seconds", "milliseconds", or a pattern for strptime.
  explicit TimeParser(std::string format);

  /// `text` is from the source's last record.
  /// @throws DataError
  double parse(std::string_view text, const RecordSource& source);

  /// Nothing if `text` is not a time.
  [[nodiscard]] std::optional<double> count_of(std::string_view text) const;

  /// Call it after the last `parse`.
  /// @throws DataError if the column seems to mix units.
  [[nodiscard]] double seconds_per_count() const;

  /// For times that must give true dates, and not only an order.
  /// @throws DataError if all could as well be years, dates without dashes or counts of days.
  void require_true_times() const;

 private:
  [[nodiscard]] std::optional<double> unix_count(std::string_view text) const;

  std::string format_;
  bool is_pattern_;
  bool has_dates_ = false;
  bool may_all_be_bare_dates_ = true;
  std::string first_;
  double largest_count_ = 0;
  /// Where the first time is that, as seconds, lies in recent decades.
  std::string first_like_seconds_;
};

}  // namespace cubesvd
