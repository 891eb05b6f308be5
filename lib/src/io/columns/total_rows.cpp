#include "io/columns/total_rows.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "cubesvd/data/text.hpp"
#include "io/columns/cells.hpp"

namespace cubesvd {
namespace {

// Whether at least half of a row's nonzero values equal the column sums. Half is enough, since a
// row of totals often holds the mean of prices or shares.
bool are_the_sums(std::span<const std::optional<double>> values, std::span<const double> sums) {
  // A spreadsheet saves its numbers rounded as it shows them.
  constexpr double kRounding = 0.01;
  Count filled = 0;
  Count equal = 0;
  for (Count i = 0; i < sums.size(); ++i) {
    const double value = values[i].value_or(0);
    if (value == 0) continue;
    ++filled;
    if (std::abs(value - sums[i]) <= kRounding * std::abs(sums[i])) ++equal;
  }
  return filled > 0 && 2 * equal >= filled;
}

bool says_total(const ColumnBatch& batch, Count row) {
  std::string scratch;
  for (const Column& column : batch.columns) {
    const std::string text = normalize_label(cell_text(column, row, scratch));
    const std::string_view bare = std::string_view(text).substr(0, text.find(':'));
    // Try the first and the last word, as in "Total 2024" and "North total".
    if (means_total(bare.substr(0, bare.find(' '))) ||
        means_total(bare.substr(bare.rfind(' ') + 1)))
      return true;
  }
  return false;
}

}  // namespace

bool means_total(std::string_view name) {
  constexpr std::array<std::string_view, 15> kNames{
      "total",     "totals",         "grand total", "subtotal", "sum",  "all",   "summe", "gesamt",
      "insgesamt", "gesamtergebnis", "totale",      "totaal",   "suma", "итого", "合计"};
  return std::ranges::count(kNames, fold_case(name)) > 0;
}

bool TotalRows::is_total(std::span<const std::optional<double>> values, const ColumnBatch& batch,
                         Count row) {
  const bool is_grand_total = rows_ > 1 && are_the_sums(values, sums_);
  const bool is_subtotal = rows_since_total_ > 1 && are_the_sums(values, sums_since_total_);
  if ((is_grand_total || is_subtotal) && says_total(batch, row)) {
    std::ranges::fill(sums_since_total_, 0);
    rows_since_total_ = 0;
    return true;
  }
  ++rows_;
  ++rows_since_total_;
  for (Count i = 0; i < values.size(); ++i) {
    sums_[i] += values[i].value_or(0);
    sums_since_total_[i] += values[i].value_or(0);
  }
  return false;
}

}  // namespace cubesvd
