#include "io/times/time_pattern.hpp"

#include <date/date.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "io/times/iso_time.hpp"
#include "io/times/periods.hpp"

namespace cubesvd {
namespace {

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  const Count at = text.find(from);
  return at == std::string::npos ? text : text.replace(at, from.size(), to);
}

}  // namespace

TimePattern::TimePattern(std::string_view pattern) : given_(pattern) {
  if (!is_utf8(pattern)) refuse("is not UTF-8");
  std::string plain;
  translate(pattern, plain);
  require_complete_fields();
  is_in_utc_ =
      !has("zZ") && (plain.ends_with('Z') || plain.ends_with("UTC") || plain.ends_with("GMT"));
  // With AM or PM the hour is on the 12-hour clock, even if the pattern says %H.
  if (has("p")) plain = replaced(plain, "%H", "%I");
  add_default_fields(plain);
  variants_ = {plain};
  if (has("z"))
    variants_.insert(variants_.end(), {replaced(plain, "%z", "%Ez"), replaced(plain, "%z", "%Z")});
}

void TimePattern::translate(std::string_view pattern, std::string& into) {
  static const std::map<char, std::string_view> synonyms{
      {'D', "%m/%d/%y"}, {'x', "%m/%d/%y"}, {'F', "%Y-%m-%d"},    {'T', "%H:%M:%S"},
      {'X', "%H:%M:%S"}, {'R', "%H:%M"},    {'r', "%I:%M:%S %p"}, {'c', "%a %b %d %H:%M:%S %Y"},
      {'h', "%b"},       {'B', "%b"},       {'A', "%a"},          {'e', "%d"},
      {'k', "%H"},       {'l', "%I"},       {'P', "%p"},          {'n', " "},
      {'t', " "}};
  for (Count i = 0; i < pattern.size(); ++i) {
    if (pattern[i] != '%') {
      into += pattern[i];
      continue;
    }
    // Skip the flags. They choose the padding for output, and parsing accepts any padding.
    i = pattern.find_first_not_of("-_0#:EO", i + 1);
    if (i == std::string_view::npos) refuse("ends in the middle of a specifier");
    const char letter = pattern[i];
    if (synonyms.contains(letter)) {
      translate(synonyms.at(letter), into);
    } else if (letter == 'f' && (into.ends_with("%2S.") || into.ends_with("%2S,"))) {
      // The date library has no %f, but its %S without a width reads the fraction too.
      has_decimal_comma_ = into.back() == ',';
      into.replace(into.size() - 3, 3, "S");
    } else if (letter == '%') {
      into += "%%";
    } else if (std::string_view("YyCGgmbdjUWVuwaHIMSpzZ").find(letter) == std::string_view::npos) {
      refuse(fmt::format("has %{}, which cannot be read there", printable(pattern.substr(i, 1))));
    } else {
      if (has({&letter, 1})) refuse(fmt::format("has %{} twice", letter));
      letters_ += letter;
      // Without a width, seconds would take in the digits that follow.
      into += letter == 'S' ? "%2S" : std::string{'%', letter};
    }
  }
}

void TimePattern::require_complete_fields() const {
  // A pattern with one of the specifiers in `any_of` must also have one of those in `needed`.
  struct Need {
    std::string_view any_of;
    std::string_view needed;
    std::string_view cause;
  };
  for (const auto& [any_of, needed, cause] : std::initializer_list<Need>{
           {"d", "mb", "has a day, and no month (%m)"},
           {"M", "HI", "has minutes, and no hour (%H)"},
           {"S", "M", "has seconds, and no minutes (%M)"},
           {"I", "p", "has an hour of twelve, and no AM or PM (%p)"},
           {"p", "HI", "has AM or PM, and no hour (%I)"},
           {"V", "Ggd", "has an ISO week, and not its year (%G)"},
           {"Gg", "V", "has the year of an ISO week, and not the week (%V)"},
           {"UWj", "Yy", "has a week or a day of the year, and no year (%Y)"},
           {"C", "yg", "has a century, and no year in it (%y)"},
           {"uwa", "djUWV", "has a weekday, and no week or day of the month"}}) {
    if (has(any_of) && !has(needed)) refuse(cause);
  }
  if (letters_.empty()) refuse("has no specifier");
}

// The date library needs a full date, so append the missing fields to the pattern, and their values
// to `default_fields_`. A period stands for its first day: "2024-03" is read as 1 March.
void TimePattern::add_default_fields(std::string& pattern) {
  const auto add = [&](std::string_view specifier, std::string_view value) {
    pattern.append("|").append(specifier);
    default_fields_.append("|").append(value);
  };
  if (!has("YyGg")) add("%Y", "2000");
  if (has("dj")) return;
  if (has("UWV")) {
    if (!has("uwa")) add("%w", has("U") ? "0" : "1");
    return;
  }
  if (!has("mb")) add("%m", "1");
  add("%d", "1");
}

void TimePattern::refuse(std::string_view cause) const {
  throw InvalidArgument(fmt::format("the time format {} {}", in_quotes(given_), cause));
}

std::optional<TimePattern::Match> TimePattern::match(std::string_view text) const {
  using namespace std::chrono;
  std::string filled(text);
  if (const Count comma = filled.rfind(','); has_decimal_comma_ && comma != std::string::npos)
    filled[comma] = '.';
  filled += default_fields_;
  for (const std::string& variant : variants_) {
    std::istringstream in(filled);
    date::fields<nanoseconds> fields;
    Match found;
    minutes offset = minutes::min();
    date::from_stream(in, variant.c_str(), fields, &found.zone, &offset);
    if (in.fail() || in.rdbuf()->in_avail() > 0 || !fields.ymd.ok()) continue;
    // "24" under %Y is a year that lacks its century.
    if (has("YG") && fields.ymd.year() < date::year(100)) continue;
    if (fields.tod.hours() > hours(23) || fields.tod.minutes() > minutes(59)) continue;
    const auto whole =
        date::sys_days(fields.ymd).time_since_epoch() + floor<seconds>(fields.tod.to_duration());
    found.time.seconds = within_second(duration<double>(whole).count(),
                                       duration<double>(fields.tod.subseconds()).count());
    found.time.offset =
        offset == minutes::min() ? iso_offset(found.zone) : duration<double>(offset).count();
    if (is_in_utc_) found.time.offset = 0;
    // With %z, a variant fits only if it yields an offset.
    if (found.time.offset || !has("z")) return found;
  }
  return std::nullopt;
}

std::vector<std::string> fitting_patterns(std::string_view text) {
  constexpr Count kLongestTime = 100;
  if (text.size() > kLongestTime) return {};
  std::vector<std::string> days{"%d %b %Y", "%b %d, %Y",    "%b %d %Y", "%d-%b-%Y",
                                "%d-%b-%y", "%a, %d %b %Y", "%Y-%m-%d"};
  for (const char mark : {'/', '.', '-'}) {
    for (const char year : {'Y', 'y'})
      days.insert(days.end(), {fmt::format("%d{0}%m{0}%{1}", mark, year),
                               fmt::format("%m{0}%d{0}%{1}", mark, year)});
  }
  std::vector<std::string> endings{""};
  for (const char* clock : {" %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p"}) {
    for (const char* zone : {"", " %z", " %Z"}) endings.push_back(std::string(clock) + zone);
  }
  // AM or PM could pass for a zone, so patterns without one come first.
  std::ranges::stable_partition(endings,
                                [](const std::string& ending) { return !ending.ends_with('Z'); });
  std::vector<std::string> fitting;
  for (const std::string& day : days) {
    const auto ending = std::ranges::find_if(endings, [&](const std::string& one) {
      return TimePattern(day + one).match(text).has_value();
    });
    if (ending != endings.end()) fitting.push_back(day + *ending);
  }
  return fitting;
}

}  // namespace cubesvd
