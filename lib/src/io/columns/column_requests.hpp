#pragma once

#include <vector>

#include "io/columns/column_plan.hpp"

// Which columns to fetch for a plan, and how the first batch completes that plan.
namespace cubesvd {

/// The requests in this order: the labels of each mode, the values, the candidates for values, and
/// the time.
[[nodiscard]] std::vector<ColumnRequest> requests_of(const ColumnPlan& plan);

/// Appends a request for the first column, if that may hold text and is not yet requested. A table
/// whose rows are identified by number needs no labels, but a row of totals says "Total" there.
void request_row_titles(const BatchSource& source, std::vector<ColumnRequest>& requests);

/// Decides what only the data can show: which columns hold lists, and which candidates are numeric.
/// Returns for each column of `first` whether it is still needed.
/// @param first the source's first batch, with the columns of `requests_of(plan)`.
[[nodiscard]] std::vector<bool> complete_plan(const BatchSource& source, const ColumnBatch& first,
                                              ColumnPlan& plan);

/// The columns of `batch` that `is_needed` marks. Columns past the end of `is_needed` are dropped.
[[nodiscard]] ColumnBatch needed_columns(const ColumnBatch& batch,
                                         const std::vector<bool>& is_needed);

}  // namespace cubesvd
