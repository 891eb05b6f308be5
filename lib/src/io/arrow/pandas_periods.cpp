#include "io/arrow/pandas_periods.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <map>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "io/times/periods.hpp"

namespace cubesvd {
namespace {

// Arrow's C interface packs metadata as the number of pairs, and then each key and each value as a
// length followed by its bytes.
std::map<std::string_view, std::string_view> metadata_of(const ArrowSchema& type) {
  std::map<std::string_view, std::string_view> pairs;
  const char* next = type.metadata;
  const auto take_number = [&] {
    std::int32_t number = 0;
    std::memcpy(&number, next, sizeof number);
    next += sizeof number;
    return number;
  };
  const auto take_text = [&] {
    const Count length = take_number();
    const std::string_view text(next, length);
    next += length;
    return text;
  };
  for (std::int32_t left = next != nullptr ? take_number() : 0; left > 0; --left) {
    const std::string_view key = take_text();
    pairs[key] = take_text();
  }
  return pairs;
}

[[noreturn]] void refuse_periods(std::string_view frequency) {
  throw DataError(fmt::format("periods of the frequency {} cannot be read; cast them to text",
                              in_quotes(frequency)));
}

std::string clock_text(double seconds, std::string_view frequency) {
  if (std::abs(seconds) >= kLastSecond) refuse_periods(frequency);
  const double of_day = seconds - 86'400 * std::floor(seconds / 86'400);
  const auto whole = static_cast<int>(of_day);
  return fmt::format("{} {:02}:{:02}:{:02}", period_of(seconds, TimeUnit::day), whole / 3600,
                     whole / 60 % 60, whole % 60);
}

}  // namespace

std::optional<std::string> period_frequency(const ArrowSchema& type) {
  auto metadata = metadata_of(type);
  if (metadata["ARROW:extension:name"] != "pandas.period") return std::nullopt;
  // The value is like {"freq": "M"}.
  std::string_view text = metadata["ARROW:extension:metadata"];
  text = text.substr(0, text.rfind('"'));
  return std::string(text.substr(text.rfind('"') + 1));
}

std::string period_text(std::int64_t ordinal, std::string_view frequency) {
  // A multiple, as in "2M", changes how long a period is and not how it is counted.
  const std::string_view named =
      frequency.substr(std::min(frequency.find_first_not_of("0123456789"), frequency.size()));
  const std::string_view unit = named.substr(0, named.find('-'));
  const auto count = static_cast<double>(ordinal);
  const auto year_of = [&](double per_year) { return 1970 + std::floor(count / per_year); };
  const auto part_of_year = [&](double per_year) {
    return count - per_year * std::floor(count / per_year) + 1;
  };
  // The date and time, cut to the length of the example `like`.
  const auto start_of_clock = [&](double seconds, std::string_view like) {
    return clock_text(seconds, frequency).substr(0, like.size());
  };
  const auto day = [&](double days) { return start_of_clock(86'400 * days, "2024-01-31"); };

  if (unit == "Y" || unit == "A") return fmt::format("{:.0f}", year_of(1));
  if (unit == "Q") return fmt::format("{:.0f}Q{:.0f}", year_of(4), part_of_year(4));
  if (unit == "M") return fmt::format("{:.0f}-{:02.0f}", year_of(12), part_of_year(12));
  if (unit == "D") return day(count);
  if (unit == "h" || unit == "H") return start_of_clock(3600 * count, "2024-01-31 12:00");
  if (unit == "min" || unit == "T") return start_of_clock(60 * count, "2024-01-31 12:00");
  if (unit == "s" || unit == "S") return clock_text(count, frequency);
  const Count last_weekday =
      std::string_view("W-SUN W-MON W-TUE W-WED W-THU W-FRI W-SAT").find(named);
  if (unit != "W" || last_weekday == std::string_view::npos) refuse_periods(frequency);
  // For "W-SUN", week 0 ends on Sunday 1969-12-28, which is day -4.
  const Count days_after_sunday = last_weekday / std::string_view("W-SUN ").size();
  const double last_day = 7 * count - 4 + static_cast<double>(days_after_sunday);
  return day(last_day - 6) + '/' + day(last_day);
}

}  // namespace cubesvd
