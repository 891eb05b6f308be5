#include "io/cell_labels.hpp"

#include <fmt/chrono.h>

#include <cmath>

#include "cubesvd/data/text.hpp"

namespace cubesvd {
namespace {

// This many counts divide an hour evenly, whether they turn out to be seconds or less.
constexpr double kCountsPerStandIn = 3600;

std::string period_of(double seconds, TimeUnit unit) {
  const auto time = static_cast<std::time_t>(std::floor(seconds));
  std::tm parts{};
  ::gmtime_r(&time, &parts);
  std::string label = fmt::format("{:04}", parts.tm_year + 1900);
  if (unit <= TimeUnit::month) label += fmt::format("-{:02}", parts.tm_mon + 1);
  if (unit <= TimeUnit::day) label += fmt::format("-{:02}", parts.tm_mday);
  if (unit == TimeUnit::hour) label += fmt::format("T{:02}", parts.tm_hour);
  return label;
}

}  // namespace

CellLabels::CellLabels(CellKind kind, const ColumnOptions& options)
    : kind_(std::move(kind)), times_(options.time_format) {
  if (!kind_.is_text) return;
  for (const std::string& word :
       options.stop_words.value_or(stop_words(options.word_rules.language)))
    stop_words_.intern(word_key(word));
}

std::span<const std::string_view> CellLabels::read(std::string_view cell,
                                                   const RecordSource& source) {
  labels_.clear();
  if (cell.empty()) return {};
  if (kind_.is_text) {
    labels_ = split_words(cell);
    std::erase_if(labels_, [&](std::string_view word) {
      return stop_words_.find(word_key(word)).has_value();
    });
  } else if (!kind_.separator.empty()) {
    read_list(cell);
  } else if (kind_.unit) {
    stand_in_ = fmt::to_string(std::floor(times_.parse(cell, source) / kCountsPerStandIn) + 0.5);
    labels_.emplace_back(stand_in_);
  } else {
    labels_.push_back(cell);
  }
  return labels_;
}

void CellLabels::read_list(std::string_view cell) {
  while (!cell.empty()) {
    const std::string_view item = cell.substr(0, cell.find(kind_.separator));
    if (!trim(item).empty()) labels_.push_back(item);
    cell.remove_prefix(std::min(item.size() + kind_.separator.size(), cell.size()));
  }
}

std::function<std::string(std::string_view)> CellLabels::final_labels() const {
  if (!kind_.unit) return {};
  times_.require_true_times();
  return [seconds = kCountsPerStandIn * times_.seconds_per_count(),
          unit = *kind_.unit](std::string_view stand_in) {
    return period_of(to_number(stand_in).value_or(0) * seconds, unit);
  };
}

}  // namespace cubesvd
