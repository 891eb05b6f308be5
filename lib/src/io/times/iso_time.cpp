#include "io/times/iso_time.hpp"

#include <date/date.h>
#include <date/iso_week.h>

#include <algorithm>

#include "io/times/periods.hpp"

namespace cubesvd {
namespace {

// A scanner for ISO 8601, which is much faster than the date library's parser (see
// third_party/README.md). Each private method consumes one part of the text. A malformed part
// clears `is_valid_`, which is checked once at the end.
class IsoScanner {
 public:
  explicit IsoScanner(std::string_view text) : rest_(text) {}

  std::optional<ClockTime> time() {
    ClockTime time{kSecondsPerDay * static_cast<double>(day().time_since_epoch().count())};
    time.has_day = has_day_;
    time.has_hour = skip("Tt ");
    if (time.has_hour) {
      time.seconds += time_of_day();
      time.seconds = within_second(time.seconds, fraction_);
      skip(" ");
      time.offset = offset();
    }
    return is_valid_ && rest_.empty() ? std::optional(time) : std::nullopt;
  }

  std::optional<double> lone_offset() {
    const std::optional<double> seconds = offset();
    return is_valid_ && rest_.empty() ? seconds : std::nullopt;
  }

 private:
  // Consumes the next character if it is one of `any_of`, and returns whether it was.
  bool skip(std::string_view any_of) {
    const bool is_there = !rest_.empty() && any_of.find(rest_[0]) != std::string_view::npos;
    if (is_there) rest_.remove_prefix(1);
    return is_there;
  }

  [[nodiscard]] bool at_digit(std::size_t ahead = 0) const {
    return ahead < rest_.size() && rest_[ahead] >= '0' && rest_[ahead] <= '9';
  }

  // Consumes a number of `least` to `most` digits, whose value must not exceed `limit`.
  int digits(int least, int most, int limit = 9999) {
    int value = 0;
    int count = 0;
    for (; count < most && at_digit(); ++count) {
      value = 10 * value + rest_[0] - '0';
      rest_.remove_prefix(1);
    }
    is_valid_ = is_valid_ && count >= least && value <= limit;
    return value;
  }

  template <class Date>
  date::sys_days checked(const Date& day) {
    is_valid_ = is_valid_ && day.ok();
    return is_valid_ ? date::sys_days(day) : date::sys_days();
  }

  date::sys_days day() {
    const int year = digits(4, 4);
    const bool has_dash = skip("-");
    // ISO 8601's extended format has separators, and its basic format ("20240301") has none.
    const bool is_extended = has_dash || skip("/.");
    if (skip("Ww")) return week_date(year);
    const bool at_three_digits = at_digit() && at_digit(1) && at_digit(2) && !at_digit(3);
    if ((has_dash || !is_extended) && at_three_digits) return ordinal_date(date::year(year));
    // With separators, a leading zero may be left out.
    const int least_digits = is_extended ? 1 : 2;
    const int month = digits(least_digits, 2);
    has_day_ = is_extended ? skip("-/.") : !rest_.empty();
    const int day_of_month = has_day_ ? digits(least_digits, 2) : 1;
    return checked(date::year(year) / month / day_of_month);
  }

  date::sys_days week_date(int year) {
    const iso_week::weeknum week(digits(2, 2));
    const int weekday = skip("-") || at_digit() ? digits(1, 1, 7) : 1;
    is_valid_ = is_valid_ && weekday > 0;
    return checked(iso_week::year(year) / week / iso_week::weekday(static_cast<unsigned>(weekday)));
  }

  date::sys_days ordinal_date(date::year year) {
    const int number = digits(3, 3, year.is_leap() ? 366 : 365);
    is_valid_ = is_valid_ && number > 0;
    return date::sys_days(year / 1 / 1) + date::days(number - 1);
  }

  // Consumes a text such as "14", "14:30" or "143005.25", and returns its whole seconds. The
  // fraction of a second goes to `fraction_`.
  double duration(int least_digits, int most_hours) {
    double seconds = kSecondsPerHour * digits(least_digits, 2, most_hours);
    if (skip(":") || at_digit()) seconds += 60 * digits(2, 2, 59);
    if (!skip(":") && !at_digit()) return seconds;
    seconds += digits(2, 2, 60);
    if (!skip(".,")) return seconds;
    for (double unit = 0.1; at_digit(); unit /= 10) fraction_ += unit * digits(1, 1);
    return seconds;
  }

  double time_of_day() {
    const double seconds = duration(1, 24);
    // "24:00:00" and the leap second "23:59:60" are the latest valid times.
    is_valid_ = is_valid_ && seconds <= kSecondsPerDay;
    return seconds;
  }

  std::optional<double> offset() {
    const bool names_utc = rest_.starts_with("UTC") || rest_.starts_with("GMT");
    if (names_utc) rest_.remove_prefix(3);
    const int sign = rest_.starts_with('-') ? -1 : 1;
    if (skip("+-")) return sign * duration(names_utc ? 1 : 2, 23);
    return names_utc || skip("Zz") ? std::optional(0.0) : std::nullopt;
  }

  std::string_view rest_;
  bool is_valid_ = true;
  bool has_day_ = true;
  double fraction_ = 0;
};

}  // namespace

std::optional<ClockTime> iso_time(std::string_view text) { return IsoScanner(text).time(); }

std::optional<double> iso_offset(std::string_view text) { return IsoScanner(text).lone_offset(); }

}  // namespace cubesvd
