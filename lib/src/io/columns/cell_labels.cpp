#include "io/columns/cell_labels.hpp"

#include <fmt/format.h>

#include <cmath>

#include "cubesvd/data/text.hpp"
#include "io/columns/periods.hpp"

namespace cubesvd {
namespace {

// This many counts divide an hour evenly, whether they turn out to be seconds or less.
constexpr double kCountsPerStandIn = 3600;

}  // namespace

CellLabels::CellLabels(Mode mode, CellKind kind, const ColumnOptions& options,
                       DatasetBuilder& builder)
    : mode_(mode), kind_(std::move(kind)), builder_(builder), times_(options.time_format) {
  if (!kind_.is_text) return;
  for (const std::string& word :
       options.stop_words.value_or(stop_words(options.word_rules.language)))
    stop_words_.intern(word_key(word));
}

void CellLabels::read(const Column& column, Count rows, const BatchSource& source) {
  labels_.clear();
  rows_.resize(rows);
  // Each text of a dictionary is read once, however many rows have it.
  const auto* categories = std::get_if<CategoryColumn>(&column);
  std::vector<std::optional<Range>> by_code(categories != nullptr ? categories->dictionary.size()
                                                                  : 0);
  for (Count row = 0; row < rows; ++row) {
    if (categories == nullptr || categories->codes[row] < 0) {
      rows_[row] = read_cell(column, {source, row});
      continue;
    }
    std::optional<Range>& known = by_code[categories->codes[row]];
    if (!known) known = read_cell(column, {source, row});
    rows_[row] = *known;
  }
  codes_ = builder_.codes_of(mode_, labels_.column().cells);
}

Range CellLabels::read_cell(const Column& column, const Row& row) {
  const Count first = labels_.size();
  if (kind_.unit) {
    if (const auto count = times_.read(column, row))
      labels_.add(fmt::to_string(std::floor(*count / kCountsPerStandIn) + 0.5));
    return {first, labels_.size()};
  }
  const std::string_view cell = cell_text(column, row.number, scratch_);
  if (kind_.is_text) {
    for (const std::string_view word : split_words(cell)) {
      if (!stop_words_.find(word_key(word))) labels_.add(word);
    }
  } else if (!kind_.separator.empty()) {
    add_list(cell);
  } else if (!cell.empty()) {
    labels_.add(cell);
  }
  return {first, labels_.size()};
}

void CellLabels::add_list(std::string_view cell) {
  while (!cell.empty()) {
    const std::string_view item = cell.substr(0, cell.find(kind_.separator));
    if (!trim(item).empty()) labels_.add(item);
    cell.remove_prefix(std::min(item.size() + kind_.separator.size(), cell.size()));
  }
}

void CellLabels::finish() {
  if (!kind_.unit) return;
  times_.require_true_times();
  const double seconds = kCountsPerStandIn * times_.seconds_per_count();
  builder_.relabel(mode_, [&](std::string_view stand_in) {
    return period_of(to_number(stand_in).value_or(0) * seconds, *kind_.unit);
  });
}

}  // namespace cubesvd
