#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/columns/cells.hpp"

namespace cubesvd {

/// The Unix seconds of an ISO 8601 date or time. Without a zone it is in UTC.
[[nodiscard]] std::optional<double> iso_time(std::string_view text);

/// One time on its own, in a TimeParser's `format` or in ISO 8601.
[[nodiscard]] std::optional<double> lone_time(std::string_view text, const std::string& format);

/// Reads one column of times, of any type. Text may be Unix times, ISO 8601, or what a given format
/// describes.
///
/// The unit of Unix times is known only from the whole column, since a small number of
/// milliseconds looks like seconds. So `read` gives a count, and `seconds_per_count` its unit.
class TimeParser {
 public:
  /// @param format empty, "seconds", "milliseconds", or a pattern for strptime.
  explicit TimeParser(std::string format);

  /// Nothing if the cell is missing.
  /// @throws DataError if it is not a time.
  std::optional<double> read(const Column& column, const Row& row);

  /// The same where a missing cell is an error.
  double require(const Column& column, const Row& row);

  /// Call it after the last row.
  /// @throws DataError if the column seems to mix units.
  [[nodiscard]] double seconds_per_count() const;

  /// For times that must give true dates, and not only an order.
  /// @throws DataError if all could as well be years, dates without dashes or counts of days.
  void require_true_times() const;

 private:
  struct Time {
    double count;
    /// Otherwise it is a date, in seconds.
    bool is_unix;
  };

  [[nodiscard]] std::optional<Time> time_in(const Column& column, const Row& row);
  [[noreturn]] void refuse(std::string_view text, const Row& row) const;

  std::string format_;
  bool is_pattern_;
  bool has_dates_ = false;
  bool may_all_be_bare_dates_ = true;
  std::string scratch_;
  std::string first_;
  double largest_count_ = 0;
  /// Where the first time is that, as seconds, lies in recent decades.
  std::string first_like_seconds_;
};

}  // namespace cubesvd
