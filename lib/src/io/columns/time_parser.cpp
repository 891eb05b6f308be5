#include "io/columns/time_parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ctime>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "io/columns/periods.hpp"

namespace cubesvd {
namespace {

std::optional<double> midnight(int year, int month, int day) {
  const auto date = std::chrono::year(year) / month / day;
  if (!date.ok()) return std::nullopt;
  return 86'400 * static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
}

// ISO 8601, with the liberties that databases and spreadsheets take: a space for the T, slashes
// or dots in the date, no leading zeros, and "UTC". A stream parser would be most of a load.
class IsoScanner {
 public:
  explicit IsoScanner(std::string_view text) : rest_(text) {}

  std::optional<double> scan() {
    const int year = digits(4, 4);
    const bool is_extended = skip("-/.");
    const int month = digits(is_extended ? 1 : 2, 2);
    const int day =
        rest_.empty() || (is_extended && !skip("-/.")) ? 1 : digits(is_extended ? 1 : 2, 2);
    std::optional<double> time = midnight(year, month, day);
    if (time && skip("T ")) {
      *time += time_of_day();
      *time -= zone_offset();
    }
    return is_valid_ && rest_.empty() ? time : std::nullopt;
  }

 private:
  bool skip(std::string_view any_of) {
    const bool is_there = !rest_.empty() && any_of.find(rest_[0]) != std::string_view::npos;
    if (is_there) rest_.remove_prefix(1);
    return is_there;
  }

  [[nodiscard]] bool at_digit() const {
    return !rest_.empty() && rest_[0] >= '0' && rest_[0] <= '9';
  }

  int digits(int least, int most, int limit = 9999) {
    int value = 0;
    int count = 0;
    for (; count < most && at_digit(); ++count, rest_.remove_prefix(1))
      value = 10 * value + rest_[0] - '0';
    is_valid_ = is_valid_ && count >= least && value <= limit;
    return value;
  }

  double time_of_day() {
    double seconds = 3600 * digits(1, 2, 24);
    if (skip(":") || at_digit()) seconds += 60 * digits(2, 2, 59);
    if (!skip(":") && !at_digit()) return seconds;
    seconds += digits(2, 2, 60);
    if (!skip(".,")) return seconds;
    for (double unit = 0.1; at_digit(); unit /= 10) seconds += unit * digits(1, 1);
    return seconds;
  }

  double zone_offset() {
    skip(" ");
    if (rest_.starts_with("UTC") || rest_.starts_with("GMT")) rest_.remove_prefix(3);
    const int sign = rest_.starts_with('-') ? -1 : 1;
    if (skip("Zz") || !skip("+-")) return 0;
    const int hours = digits(2, 2, 23);
    return sign * 60 * (60 * hours + (skip(":") || at_digit() ? digits(2, 2, 59) : 0));
  }

  std::string_view rest_;
  bool is_valid_ = true;
};

std::optional<double> by_pattern(std::string_view text, const std::string& pattern) {
  std::tm parts{.tm_mday = 1, .tm_year = 70};
  const std::string terminated(text);
  const char* end = ::strptime(terminated.c_str(), pattern.c_str(), &parts);
  if (end == nullptr || *end != '\0') return std::nullopt;
  const auto day = midnight(parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday);
  if (!day) return std::nullopt;
  return *day + 3600 * parts.tm_hour + 60 * parts.tm_min + parts.tm_sec -
         static_cast<double>(parts.tm_gmtoff);
}

std::string advice_for(std::string_view text) {
  const Count first_mark = text.find_first_not_of("0123456789");
  if ((first_mark == 1 || first_mark == 2) && text.find_first_of("/.-") == first_mark) {
    return fmt::format(
        "could be day-first or month-first; say which, as in `time-format=%d{0}%m{0}%Y{1}`",
        text[first_mark],
        std::array{"", " %H:%M", " %H:%M:%S"}[std::min<Count>(std::ranges::count(text, ':'), 2)]);
  }
  return "is neither a Unix time nor an ISO 8601 date; correct it, give `time-format`, or pass "
         "`no-time`";
}

// A year from 1500 to 2199, perhaps with a month, a day, minutes or seconds after it: 20240102.
// With only an hour after it, it would be as long as today's Unix times, which are far likelier.
bool could_be_a_bare_date(double number) {
  return std::ranges::any_of(std::array{1.0, 1e2, 1e4, 1e8, 1e10}, [&](double after_year) {
    return number >= 1500 * after_year && number < 2200 * after_year;
  });
}

// From 1979 to 2096.
bool is_recent_as_seconds(double count) { return count > 3e8 && count < 4e9; }

}  // namespace

std::optional<double> iso_time(std::string_view text) { return IsoScanner(text).scan(); }

std::optional<double> lone_time(std::string_view text, const std::string& format) {
  if (format.find('%') != std::string::npos) {
    if (const auto time = by_pattern(text, format)) return time;
  }
  double count = to_number(text).value_or(NAN);
  if (!std::isfinite(count)) return iso_time(text);
  if (format == "milliseconds") count /= 1000;
  while (std::abs(count) >= kMostSeconds) count /= 1000;
  return count;
}

TimeParser::TimeParser(std::string format)
    : format_(std::move(format)), is_pattern_(format_.find('%') != std::string::npos) {
  if (!is_pattern_ && !format_.empty() && format_ != "seconds" && format_ != "milliseconds") {
    throw InvalidArgument(
        fmt::format("a time format is seconds, milliseconds, or a pattern such as %d/%m/%Y, not {}",
                    in_quotes(format_)));
  }
}

std::optional<TimeParser::Time> TimeParser::time_in(const Column& column, const Row& row) {
  constexpr double kMostNanoseconds = 1e9 * kMostSeconds;
  if (const auto* times = std::get_if<TimeColumn>(&column)) {
    const double count = times->seconds[row.number] * (format_ == "milliseconds" ? 1000 : 1);
    return std::isnan(count) ? std::nullopt : std::optional(Time{count, false});
  }
  const auto* numbers = is_pattern_ ? nullptr : std::get_if<NumberColumn>(&column);
  if (numbers != nullptr && std::abs(numbers->values[row.number]) < kMostNanoseconds)
    return Time{numbers->values[row.number], true};

  const std::string_view text = cell_text(column, row.number, scratch_);
  if (text.empty()) return std::nullopt;
  const double count = is_pattern_ ? NAN : to_number(text).value_or(NAN);
  if (std::abs(count) < kMostNanoseconds) return Time{count, true};
  const auto date = is_pattern_       ? by_pattern(text, format_)
                    : format_.empty() ? iso_time(text)
                                      : std::nullopt;
  if (!date) refuse(text, row);
  return Time{*date, false};
}

std::optional<double> TimeParser::read(const Column& column, const Row& row) {
  const std::optional<Time> time = time_in(column, row);
  if (!time) return std::nullopt;
  const auto [count, is_unix] = *time;
  if (first_.empty())
    first_ = fmt::format("{}: the time {}", row.where(),
                         in_quotes(cell_text(column, row.number, scratch_)));
  may_all_be_bare_dates_ = may_all_be_bare_dates_ && is_unix && could_be_a_bare_date(count);
  has_dates_ = has_dates_ || !is_unix;
  if (is_unix) largest_count_ = std::max(largest_count_, std::abs(count));
  if (first_like_seconds_.empty() && (!is_unix || is_recent_as_seconds(count)))
    first_like_seconds_ = row.where();
  return count;
}

double TimeParser::require(const Column& column, const Row& row) {
  if (const auto count = read(column, row)) return *count;
  refuse("", row);
}

void TimeParser::refuse(std::string_view text, const Row& row) const {
  throw DataError(fmt::format("{}: the time {} {}", row.where(), in_quotes(text),
                              format_.empty()
                                  ? advice_for(text)
                                  : "does not fit `time-format=" + printable(format_) + '`'));
}

void TimeParser::require_true_times() const {
  // Spreadsheets count days from 1900, and these are the years up to 2173.
  constexpr double kMostDays = 1e5;
  if (!format_.empty() || first_.empty()) return;
  if (!may_all_be_bare_dates_) {
    if (has_dates_ || largest_count_ >= kMostDays) return;
    throw DataError(first_ +
                    " could be a spreadsheet's count of days; save the column as dates like "
                    "2024-02-01, or pass `time-format=seconds`");
  }
  throw DataError(first_ +
                  " could be a year, a date or a Unix time; say which, as in `time-format=%Y`, "
                  "%Y%m%d or seconds");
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
