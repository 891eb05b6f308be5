#include "model/live/write_times.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "cubesvd/data/text.hpp"
#include "cubesvd/model/live_model.hpp"
#include "io/times/periods.hpp"
#include "io/times/time_parser.hpp"

namespace cubesvd {
namespace {

constexpr const char* kTimeForms = "give Unix seconds, or ISO 8601 such as 2024-05-31T12:00:00Z";

}  // namespace

double unix_time_now() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

std::optional<double> newest_time(const Model& trained) {
  if (!trained.engine || !trained.holds_times()) return std::nullopt;
  return std::ranges::max(trained.engine->table().rows.events->times());
}

void require_plausible_time(double time, std::optional<double> newest) {
  // If the model's times are counters and not dates, a write may use a number of similar size.
  constexpr double kMostGrowthOfCounter = 1000;
  if (!(time <= std::max(unix_time_now(), newest.value_or(0)) + kMostClockOffset))
    throw InvalidArgument(fmt::format("the time {} lies in the future; {}", time, kTimeForms));
  if (time >= kFirstRecentSecond) return;
  const bool is_like_the_models =
      newest && *newest < kFirstRecentSecond &&
      std::abs(time) <= kMostGrowthOfCounter * std::max(std::abs(*newest), kMostGrowthOfCounter);
  if (!is_like_the_models)
    throw InvalidArgument(fmt::format("the time {} would be before 1980; {}", time, kTimeForms));
}

double read_time(const Schema& schema, std::string_view text) {
  const auto time = TimeParser(schema.columns.value_or(ColumnOptions{})).lone_time(text);
  const double seconds = time.value_or(to_number(text).value_or(NAN));
  if (std::isfinite(seconds)) return seconds;
  throw InvalidArgument(fmt::format("{} is not a time; {}", in_quotes(text), kTimeForms));
}

}  // namespace cubesvd
