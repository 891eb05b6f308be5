#include "io/columns/column_requests.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "cubesvd/data/text.hpp"
#include "io/columns/list_cell.hpp"
#include "io/columns/value_columns.hpp"

namespace cubesvd {
namespace {

// Reads a column as lists if its source or its first cells show that it holds them.
void take_evident_lists(const BatchSource& source, const ColumnBatch& first, ColumnPlan& plan) {
  for (Count i = 0; i < plan.kinds.size(); ++i) {
    FieldKind& kind = plan.kinds[i];
    const Count column = plan.labels[i];
    const bool is_given =
        std::ranges::count(plan.given_lists, column) > 0 && source.list_separator(column).empty();
    if (kind.is_text) kind.separator = source.list_separator(column);
    if (is_given || kind.is_text || !kind.units.empty()) continue;
    std::string separator =
        evident_separator(source, column, first.columns[plan.first_mode(i)], first.rows);
    if (separator.empty()) continue;
    if (kind.separator.empty())
      plan.notices.push_back(fmt::format("the column {} holds lists, and each item is a label",
                                         in_quotes(column_name(source, column))));
    kind.separator = std::move(separator);
  }
}

}  // namespace

std::vector<ColumnRequest> requests_of(const ColumnPlan& plan) {
  std::vector<ColumnRequest> all;
  for (Count i = 0; i < plan.kinds.size(); ++i) {
    const FieldKind& kind = plan.kinds[i];
    const ColumnUse use = kind.units.empty() ? ColumnUse::labels : ColumnUse::times;
    all.insert(all.end(), kind.modes(), {plan.labels[i], use});
  }
  for (const auto& columns : {plan.values, plan.candidates}) {
    for (const Count column : columns) all.push_back({column, ColumnUse::values});
  }
  if (plan.time) all.push_back({*plan.time, ColumnUse::times});
  return all;
}

void request_row_titles(const BatchSource& source, std::vector<ColumnRequest>& requests) {
  const LabelType::Kind kind = source.type(0).kind;
  const bool is_plain = (kind == LabelType::Kind::text || kind == LabelType::Kind::unknown) &&
                        source.list_separator(0).empty();
  if (std::ranges::count(requests, 0, &ColumnRequest::position) == 0 && is_plain)
    requests.push_back({0, ColumnUse::values});
}

std::vector<bool> complete_plan(const BatchSource& source, const ColumnBatch& first,
                                ColumnPlan& plan) {
  take_evident_lists(source, first, plan);
  std::vector is_needed(first.columns.size(), true);
  if (plan.candidates.empty()) return is_needed;
  const Count start = first.columns.size() - (plan.time ? 1 : 0) - plan.candidates.size();
  const std::vector<bool> is_taken =
      take_numeric_candidates(source, std::span(first.columns).subspan(start), first.rows, plan);
  for (Count i = 0; i < is_taken.size(); ++i) is_needed[start + i] = is_taken[i];
  return is_needed;
}

ColumnBatch needed_columns(const ColumnBatch& batch, const std::vector<bool>& is_needed) {
  ColumnBatch needed{batch.rows};
  for (Count i = 0; i < is_needed.size(); ++i) {
    if (is_needed[i]) needed.columns.push_back(batch.columns[i]);
  }
  return needed;
}

}  // namespace cubesvd
