#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cubesvd/data/schema.hpp"
#include "io/columns/cells.hpp"
#include "io/times/time_pattern.hpp"

namespace cubesvd {

/// Reads one column of times, of any type. Text may be Unix times, ISO 8601, or what a given format
/// describes.
///
/// The unit of Unix times is known only from the whole column, since a small number of
/// milliseconds looks like seconds. So `read` gives a count, and `seconds_per_count` its unit.
class TimeParser {
 public:
  /// @throws InvalidArgument if the time format or the zone cannot be honoured.
  explicit TimeParser(const ColumnOptions& options);

  struct Time {
    double count = 0;
    /// Otherwise it was a date, and the count is of seconds.
    bool is_unix = false;
    bool has_day = true;
    bool has_hour = true;
    /// Whether a date says which zone it is in, and its offset if it was written with one.
    bool has_zone = false;
    std::optional<double> offset;
  };
  /// Nothing if the cell is missing.
  /// @throws DataError if it is not a time.
  std::optional<Time> read(const Column& column, const Row& row);
  /// The count, in the column's unit, where a missing cell is an error.
  double require(const Column& column, const Row& row);
  /// The same for all rows, over the threads.
  void require_all(const Column& column, const BatchSource& source, std::span<double> counts);
  /// The Unix seconds of one time on its own, in the format or in ISO 8601.
  [[nodiscard]] std::optional<double> lone_time(std::string_view text) const;

  [[nodiscard]] const TimeZone& zone() const { return zone_; }
  /// @throws InvalidArgument if the format leaves out what bins of this unit need.
  void require_fields_for(TimeUnit unit) const;

  /// Call it after the last row.
  /// @throws DataError if the column seems to mix units.
  [[nodiscard]] double seconds_per_count() const;

  /// Call it after the last row.
  /// @throws DataError if the numbers could be dates with an hour, such as 2024030114.
  void require_no_dates_as_numbers() const;

  /// For times that must give true dates, and not only an order.
  /// @throws DataError if numbers are unlikely to be Unix times, or no time is fine enough for
  /// `unit`.
  void require_true_times(TimeUnit unit) const;
  /// The one given, or else the one that the dates showed, if they are not ISO 8601.
  [[nodiscard]] std::string format() const {
    return evident_pattern_ ? evident_pattern_->text() : format_;
  }

 private:
  [[nodiscard]] std::optional<Time> by_pattern(const TimePattern& pattern,
                                               std::string_view text) const;
  /// Nothing unless the cell is a time in a form that is known so far.
  [[nodiscard]] std::optional<Time> known_time(const Column& column, Count row,
                                               std::string& scratch) const;
  [[nodiscard]] double count_of(const Time& time) const;
  [[nodiscard]] std::optional<Time> time_in(const Column& column, const Row& row);
  [[noreturn]] void refuse(std::string_view text, const Row& row) const;

  std::string format_;
  /// A number past this is no Unix time in the format.
  double most_count_;
  std::optional<TimePattern> pattern_;
  /// Without a format: the only usual one that the first dates fit, if they are not ISO 8601.
  std::optional<TimePattern> evident_pattern_;
  TimeZone zone_;
  bool has_dates_ = false;

  /// Whether any time went down to the day, and any to the hour.
  bool has_days_ = false;
  bool has_hours_ = false;
  std::string scratch_;
  std::string first_;
  double largest_count_ = 0;
  std::string first_count_;
  double first_count_value_ = 0;
  /// Where the first time is that, as seconds, lies in recent decades.
  std::string first_like_seconds_;
};

}  // namespace cubesvd
