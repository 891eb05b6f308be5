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
/// The unit of Unix times can be told only from the whole column, since a small number of
/// milliseconds looks like seconds. So `read` returns a count in an unknown unit, and
/// `seconds_per_count` gives that unit after the last row.
class TimeParser {
 public:
  /// @throws InvalidArgument if the time format or the zone cannot be honoured.
  explicit TimeParser(const ColumnOptions& options);

  struct Time {
    double count = 0;
    /// True if the cell was a plain number. Otherwise it was a date, and `count` is Unix seconds.
    bool is_unix = false;
    /// Whether the cell gave the day, and whether it gave the hour.
    bool has_day = true;
    bool has_hour = true;
    /// Whether a date says which zone it is in, and its offset if it was written with one.
    bool has_zone = false;
    std::optional<double> offset;
  };
  /// Parses one cell, and updates what is known of the column. Returns nothing for a missing cell.
  /// @throws DataError if the cell is not a time.
  std::optional<Time> read(const Column& column, const Row& row);
  /// Like `read`, but returns only the count, in the column's unit. A missing cell is an error.
  double require(const Column& column, const Row& row);
  /// Like `require` for every row of a batch, in parallel.
  void require_all(const Column& column, const BatchSource& source, std::span<double> counts);
  /// Parses a single time that is not part of a column, and returns its Unix seconds. The text may
  /// be in the given format, in ISO 8601, or a recent Unix time.
  [[nodiscard]] std::optional<double> lone_time(std::string_view text) const;

  [[nodiscard]] const TimeZone& zone() const { return zone_; }
  /// @throws InvalidArgument if the format lacks a field that is needed to bin by `unit`.
  void require_fields_for(TimeUnit unit) const;

  /// The factor that converts the counts to Unix seconds. Call it after the last row.
  /// @throws DataError if the column seems to mix units.
  [[nodiscard]] double seconds_per_count() const;

  /// Call it after the last row.
  /// @throws DataError if the numbers could be dates with an hour, such as 2024030114.
  void require_no_dates_as_numbers() const;

  /// A stricter check for times that will be binned, where the dates matter and not only the order.
  /// @throws DataError if numbers are unlikely to be Unix times, or no time is fine enough for
  /// `unit`.
  void require_true_times(TimeUnit unit) const;
  /// The given format, or else the pattern that was inferred from dates that are not ISO 8601.
  [[nodiscard]] std::string format() const {
    return inferred_pattern_ ? inferred_pattern_->text() : format_;
  }

 private:
  [[nodiscard]] std::optional<Time> by_pattern(const TimePattern& pattern,
                                               std::string_view text) const;
  /// Parses a cell without changing any state, so threads may call it at once. Returns nothing if
  /// the cell is missing, or is in no form that is known so far.
  [[nodiscard]] std::optional<Time> known_time(const Column& column, Count row,
                                               std::string& scratch) const;
  /// The count in the column's unit: a date in a column of milliseconds is scaled to match.
  [[nodiscard]] double count_of(const Time& time) const;
  /// Like `known_time`, but infers a pattern if needed, and throws if the cell is still not a time.
  [[nodiscard]] std::optional<Time> time_in(const Column& column, const Row& row);
  [[noreturn]] void refuse(std::string_view text, const Row& row) const;

  std::string format_;
  /// A number from this size on is too large to be a Unix time in the format.
  double most_count_;
  std::optional<TimePattern> pattern_;
  /// If no format is given and the dates are not ISO 8601: the only common pattern that the first
  /// batch of dates fits.
  std::optional<TimePattern> inferred_pattern_;
  TimeZone zone_;
  std::string scratch_;

  // What the rows so far have shown.
  bool has_dates_ = false;
  /// Whether any time gave the day, and whether any gave the hour.
  bool has_days_ = false;
  bool has_hours_ = false;
  /// The first time, as the start of a message such as `a.csv:2: the time "2024-03"`.
  std::string first_time_mention_;
  /// The same for the first time that was a plain number.
  std::string first_count_mention_;
  double first_count_value_ = 0;
  double largest_count_ = 0;
  /// The location of the first time that is a date, or a recent time when read as seconds.
  std::string first_like_seconds_;
};

}  // namespace cubesvd
