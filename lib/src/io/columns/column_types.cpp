#include "io/columns/column_types.hpp"

#include <fmt/format.h>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "io/columns/cells.hpp"

namespace cubesvd {
namespace {

std::string_view content_of(LabelType::Kind kind) {
  using enum LabelType::Kind;
  if (kind == integer || kind == real || kind == decimal) return "numbers";
  if (kind == date || kind == time) return "times";
  if (kind == boolean) return "booleans";
  return kind == unknown ? "" : "text";
}

// The first cell, if all cells are whole numbers that are written alike, and otherwise "". pandas
// writes the id 7 as 7.0 in a column with gaps, so two part files may disagree.
std::string first_of_whole_numbers(const Column& cells, Count rows) {
  std::string first;
  std::string scratch;
  for (Count row = 0; row < rows; ++row) {
    const std::string_view cell = trim(cell_text(cells, row, scratch));
    if (is_missing_label(cell)) continue;
    if (first.empty()) first = cell;
    const Count digits = std::min(cell.find_first_not_of("0123456789"), cell.size());
    if (cell.substr(digits) != (first.ends_with(".0") ? ".0" : "")) return {};
  }
  return first;
}

}  // namespace

ColumnContent::ColumnContent(const BatchSource& source, Count position, const Column& cells,
                             Count rows)
    : source_(source.name()),
      column_(source.columns()[position]),
      holds_(source.list_separator(position).empty() ? content_of(source.type(position).kind)
                                                     : "lists"),
      whole_number_(first_of_whole_numbers(cells, rows)) {}

void ColumnContent::require_same(const ColumnContent& later) const {
  if (!whole_number_.empty() && !later.whole_number_.empty() &&
      whole_number_.ends_with(".0") != later.whole_number_.ends_with(".0"))
    throw DataError(fmt::format(
        "the column {} has ids such as {} in {}, but such as {} in {}; write them alike",
        in_quotes(column_), whole_number_, source_, later.whole_number_, later.source_));
  if (holds_.empty() || later.holds_.empty() || holds_ == later.holds_) return;
  throw DataError(fmt::format("the column {} holds {} in {}, but holds {} in {}; give it one type",
                              in_quotes(column_), holds_, source_, later.holds_, later.source_));
}

}  // namespace cubesvd
