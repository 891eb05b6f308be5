#include "io/times/time_parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bitset>
#include <cmath>
#include <ranges>

#include "base/parallel.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/base/options.hpp"
#include "cubesvd/data/text.hpp"
#include "io/columns/value_parser.hpp"
#include "io/times/iso_time.hpp"
#include "io/times/periods.hpp"

namespace cubesvd {
namespace {

// The only common pattern that fits `text` and the other cells of the batch, if there is just one.
// A single day after the 12th decides between day-first and month-first. Patterns with a two-digit
// year are not considered, since that year could also be a day.
std::optional<TimePattern> infer_time_pattern(std::string_view text, const Column& column) {
  std::vector<TimePattern> patterns;
  for (const std::string& pattern : fitting_patterns(text)) {
    if (pattern.find("%Y") != std::string::npos) patterns.emplace_back(pattern);
  }
  const auto* texts = std::get_if<TextColumn>(&column);
  for (Count row = 0; texts != nullptr && row < texts->cells.size() && patterns.size() > 1; ++row) {
    const auto misfits = [&](const TimePattern& pattern) {
      return !pattern.match(trim(texts->cells[row]));
    };
    // A cell that fits no pattern, such as a missing one, rules none out.
    if (!std::ranges::all_of(patterns, misfits)) std::erase_if(patterns, misfits);
  }
  return patterns.size() == 1 ? std::optional(patterns[0]) : std::nullopt;
}

std::string advice_for(std::string_view text) {
  const std::vector<std::string> patterns = fitting_patterns(text);
  if (patterns.empty())
    return "is neither a Unix time nor an ISO 8601 date; correct it, give `time-format`, or pass "
           "`no-time`";
  if (patterns.size() == 1 || patterns[0].find("%b") != std::string::npos)
    return fmt::format("is not ISO 8601; pass `time-format={}`", patterns[0]);
  return fmt::format(
      "could be day-first or month-first; say which, with `time-format={}` or `time-format={}`",
      patterns[0], patterns[1]);
}

// The finest unit is the nanosecond.
constexpr double kMostCountsPerSecond = 1e9;

// The size from which a number is too large to be a Unix time in `format`.
double unix_count_limit(std::string_view format) {
  if (format.empty()) return kMostSeconds * kMostCountsPerSecond;
  return format == "seconds" ? kMostSeconds : kMostSeconds * 1000;
}

// Whether `count`, read as Unix seconds, is between 1979 and 2096.
bool is_recent_as_seconds(double count) {
  constexpr double kYear2096 = 4e9;
  return count > kFirstRecentSecond && count < kYear2096;
}

// Times of the same kind, from 0 to kTimeKinds - 1, tell the parser the same about their column.
constexpr Count kTimeKinds = 16;
Count kind_of_time(const TimeParser::Time& time) {
  return (time.is_unix ? 8 : 0) + (time.has_day ? 4 : 0) + (time.has_hour ? 2 : 0) +
         (is_recent_as_seconds(time.count) ? 1 : 0);
}

// The value of `text`, or NaN if it is not a number. A count of nanoseconds is truncated to whole
// microseconds, because a double would round the last nanoseconds of a year up into the next year.
double to_count(std::string_view text) {
  constexpr Count kDigitsOfNanoseconds = 18;
  if (text.size() < kDigitsOfNanoseconds ||
      text.find_first_not_of("0123456789") != std::string_view::npos)
    return to_number(text).value_or(NAN);
  return 1000 * to_number(text.substr(0, text.size() - 3)).value_or(NAN);
}

TimeParser::Time time_of_clock(const ClockTime& clock, const TimeZone& zone) {
  return {.count = zone.unix_time(clock),
          .has_day = clock.has_day,
          .has_hour = clock.has_hour,
          .has_zone = clock.offset.has_value(),
          .offset = clock.offset};
}

// Whether a ten-digit number could be a date with an hour, such as 2024030114. Read as Unix
// seconds, such dates would lie in 2030 or later.
bool could_be_date_with_hour(double count, const char* pattern) {
  constexpr double kYear2030 = 1.9e9;
  // Some sources number the hours from 1 to 24.
  if (std::fmod(count, 100) == 24) --count;
  return count >= kYear2030 && count < 1e10 &&
         TimePattern(pattern).match(fmt::format("{}", count)).has_value();
}

}  // namespace

TimeParser::TimeParser(const ColumnOptions& options)
    : format_(options.time_format), zone_(options.time_zone) {
  if (format_ == "auto") format_.clear();
  if (format_ == "%s") format_ = "seconds";
  most_count_ = unix_count_limit(format_);
  if (format_.find('%') != std::string::npos) {
    pattern_.emplace(format_);
  } else if (!format_.empty() && format_ != "seconds" && format_ != "milliseconds") {
    throw InvalidArgument(fmt::format(
        "a time format is auto, seconds, milliseconds, or a pattern such as %d/%m/%Y, not {}",
        in_quotes(format_)));
  }
}

void TimeParser::require_fields_for(TimeUnit unit) const {
  // The pattern must have one of the strptime specifiers in `letters`.
  const auto require = [&](std::string_view letters, std::string_view field) {
    if (!pattern_ || pattern_->has(letters)) return;
    throw InvalidArgument(fmt::format("the time format {} has no {}, which `bin={}` needs",
                                      in_quotes(format_), field, name_of(unit, kTimeUnitNames)));
  };
  if (unit == TimeUnit::hour_of_day) return require("HI", "hour");
  if (unit == TimeUnit::month_of_year) return require("mbjUWV", "month");
  require("YyGg", "year");
  if (unit == TimeUnit::weekday) require("djuwa", "day");
  if (unit == TimeUnit::week) require("djUWV", "day or week");
}

std::optional<TimeParser::Time> TimeParser::by_pattern(const TimePattern& pattern,
                                                       std::string_view text) const {
  const auto match = pattern.match(text);
  if (!match) return std::nullopt;
  if (match->time.offset || match->zone.empty()) return time_of_clock(match->time, zone_);
  // An abbreviation such as IST or CST is ambiguous, so accept only those of the configured zone.
  if (match->zone.find('/') == std::string::npos) {
    const auto seconds = zone_.unix_time(match->time.seconds, match->zone);
    return seconds ? std::optional(Time{.count = *seconds, .has_zone = true}) : std::nullopt;
  }
  const auto named = TimeZone::find(match->zone);
  if (!named) return std::nullopt;
  const double seconds = named->unix_time(match->time);
  return Time{
      .count = seconds, .has_zone = true, .offset = std::round(match->time.seconds - seconds)};
}

std::optional<double> TimeParser::lone_time(std::string_view text) const {
  if (const auto time = pattern_ ? by_pattern(*pattern_, text) : std::nullopt) return time->count;
  double count = to_count(text);
  if (!std::isfinite(count)) {
    const auto time = iso_time(text);
    return time ? std::optional(zone_.unix_time(*time)) : std::nullopt;
  }
  if (std::abs(count) >= kMostSeconds * kMostCountsPerSecond) return std::nullopt;
  if (format_ == "milliseconds") count /= 1000;
  while (std::abs(count) >= kMostSeconds) count /= 1000;
  // A small number is far likelier to be a mistyped label.
  return is_recent_as_seconds(count) ? std::optional(count) : std::nullopt;
}

std::optional<TimeParser::Time> TimeParser::known_time(const Column& column, Count row,
                                                       std::string& scratch) const {
  if (const auto* times = std::get_if<TimeColumn>(&column)) {
    const double seconds = times->seconds[row];
    if (std::isnan(seconds)) return std::nullopt;
    return Time{.count = times->has_zone ? seconds : zone_.unix_time({seconds}),
                .has_zone = times->has_zone};
  }
  const auto* numbers = pattern_ ? nullptr : std::get_if<NumberColumn>(&column);
  if (numbers != nullptr && std::abs(numbers->values[row]) < most_count_)
    return Time{numbers->values[row], true};

  const std::string_view text = cell_text(column, row, scratch);
  if (text.empty()) return std::nullopt;
  if (!pattern_) {
    if (const double count = to_count(text); std::abs(count) < most_count_)
      return Time{count, true};
    if (const auto time = format_.empty() ? iso_time(text) : std::nullopt)
      return time_of_clock(*time, zone_);
  }
  const std::optional<TimePattern>& pattern = pattern_ ? pattern_ : inferred_pattern_;
  return pattern ? by_pattern(*pattern, text) : std::nullopt;
}

std::optional<TimeParser::Time> TimeParser::time_in(const Column& column, const Row& row) {
  if (const auto time = known_time(column, row.number, scratch_)) return time;
  const std::string text(cell_text(column, row.number, scratch_));
  if (is_missing_value(text)) return std::nullopt;
  if (format_.empty() && !inferred_pattern_) inferred_pattern_ = infer_time_pattern(text, column);
  if (const auto time = known_time(column, row.number, scratch_)) return time;
  refuse(text, row);
}

std::optional<TimeParser::Time> TimeParser::read(const Column& column, const Row& row) {
  const std::optional<Time> time = time_in(column, row);
  if (!time) return std::nullopt;
  const auto& [count, is_unix, has_day, has_hour, has_zone, offset] = *time;
  const auto mention = [&] {
    return fmt::format("{}: the time {}", row.where(),
                       in_quotes(cell_text(column, row.number, scratch_)));
  };
  if (first_time_mention_.empty()) first_time_mention_ = mention();
  if (is_unix && first_count_mention_.empty()) {
    first_count_mention_ = mention();
    first_count_value_ = count;
  }

  has_days_ = has_days_ || has_day;
  has_hours_ = has_hours_ || has_hour;
  has_dates_ = has_dates_ || !is_unix;
  if (is_unix) largest_count_ = std::max(largest_count_, std::abs(count));
  if (first_like_seconds_.empty() && (!is_unix || is_recent_as_seconds(count)))
    first_like_seconds_ = row.where();
  return time;
}

double TimeParser::count_of(const Time& time) const {
  return time.count * (!time.is_unix && format_ == "milliseconds" ? 1000 : 1);
}

double TimeParser::require(const Column& column, const Row& row) {
  if (const auto time = read(column, row)) return count_of(*time);
  refuse("", row);
}

// The parallel pass changes no state. Only a few rows can change what is known of the column: the
// first of each kind, the largest number, and the rows that are not understood yet. These notable
// rows are then read again serially, in order.
void TimeParser::require_all(const Column& column, const BatchSource& source,
                             std::span<double> counts) {
  std::vector<std::vector<Count>> notable(part_count(counts.size(), 1024));
  for_each_part(notable.size(), [&](Count part) {
    const Range range = piece(counts.size(), part, notable.size());
    std::string scratch;
    std::bitset<kTimeKinds> kinds_seen;
    Count largest_row = range.begin;
    double largest = 0;
    for (Count row = range.begin; row < range.end; ++row) {
      const std::optional<Time> time = known_time(column, row, scratch);
      if (!time) {
        notable[part].push_back(row);
        continue;
      }
      counts[row] = count_of(*time);
      const Count kind = kind_of_time(*time);
      if (!kinds_seen[kind]) notable[part].push_back(row);
      kinds_seen[kind] = true;
      if (time->is_unix && std::abs(time->count) > largest) {
        largest = std::abs(time->count);
        largest_row = row;
      }
    }
    notable[part].push_back(largest_row);
  });
  for (const Count row : std::views::join(notable)) counts[row] = require(column, {source, row});
}

void TimeParser::refuse(std::string_view text, const Row& row) const {
  std::string cause = fmt::format(
      "does not fit the format {}; correct it, or give another `time-format`, such as auto",
      in_quotes(format_));
  if (format_.empty())
    cause = inferred_pattern_ ? "is not written like the dates before it; correct it"
                              : advice_for(text);
  const std::optional<TimePattern>& pattern = pattern_ ? pattern_ : inferred_pattern_;
  // If the text fits the pattern, then its zone was what could not be resolved.
  if (const auto match = pattern ? pattern->match(text) : std::nullopt)
    cause = fmt::format(
        "is in the zone {}, which could be one of several; name it, as in "
        "`time-zone=America/New_York`",
        in_quotes(match->zone));
  throw DataError(fmt::format("{}: the time {} {}", row.where(), in_quotes(text), cause));
}

void TimeParser::require_no_dates_as_numbers() const {
  for (const char* pattern : {"%Y%m%d%H", "%y%m%d%H%M"}) {
    if (format_.empty() && could_be_date_with_hour(first_count_value_, pattern) &&
        could_be_date_with_hour(largest_count_, pattern))
      throw DataError(
          fmt::format("{} could be a date with an hour or a Unix time; say which, with "
                      "`time-format={}` or `time-format=seconds`",
                      first_count_mention_, pattern));
  }
}

void TimeParser::require_true_times(TimeUnit unit) const {
  require_no_dates_as_numbers();
  // Spreadsheets count days from 1900, and kMostDays is in 2173. A small number may be a year.
  constexpr double kMostDays = 1e5;
  constexpr double kLatestYear = 3000;
  const bool needs_day = unit == TimeUnit::week || unit == TimeUnit::weekday;
  const bool lacks_day = needs_day && !has_days_;
  const bool lacks_hour = unit == TimeUnit::hour_of_day && !has_hours_;
  if (!first_time_mention_.empty() && (lacks_day || lacks_hour))
    throw DataError(fmt::format("{} has no {}, nor has any other, and `bin={}` needs one",
                                first_time_mention_, needs_day ? "day" : "hour",
                                name_of(unit, kTimeUnitNames)));
  // Accept recent Unix times. Years, day counts and dates such as 2024, 45352, 20240301 and
  // 202403011030 are far from the present when read as Unix times, and are refused below.
  if (!format_.empty() || first_count_mention_.empty() ||
      is_recent_as_seconds(largest_count_ * seconds_per_count()))
    return;
  if (largest_count_ > kLatestYear && largest_count_ < kMostDays)
    throw DataError(first_count_mention_ +
                    " could be a spreadsheet's count of days; save the column as dates like "
                    "2024-02-01, or pass `time-format=seconds`");
  throw DataError(first_count_mention_ +
                  " could be a year, a date or a Unix time; say which, as in `time-format=%Y`, "
                  "%Y%m%d, %Y%j or seconds");
}

double TimeParser::seconds_per_count() const {
  if (!format_.empty()) return format_ == "milliseconds" ? 1e-3 : 1;
  double counts_per_second = 1;
  while (largest_count_ >= kMostSeconds * counts_per_second) counts_per_second *= 1000;
  if (counts_per_second > 1 && !first_like_seconds_.empty()) {
    throw DataError(
        fmt::format("{}: this time looks like {}, and others like milliseconds; use one form, or "
                    "give `time-format`",
                    first_like_seconds_, has_dates_ ? "a date" : "seconds"));
  }
  return 1 / counts_per_second;
}

}  // namespace cubesvd
