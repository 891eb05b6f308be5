#pragma once

#include "io/columns/column_plan.hpp"

// The columns of values in a wide table, which a pattern such as "temp_*" may choose.
namespace cubesvd {

[[nodiscard]] inline bool is_pattern(std::string_view name) {
  return name.find('*') != std::string_view::npos;
}

/// Whether `options` choose values by a pattern. A column's own name is no pattern, even with a *.
[[nodiscard]] bool has_value_pattern(const BatchSource& source, const ColumnOptions& options);

/// Whether `options` ask for several columns of values and no modes, and the table holds no
/// taggings.
[[nodiscard]] bool is_wide_table(const BatchSource& source, const ColumnOptions& options);

/// The columns of values that `options` give by name or by number.
[[nodiscard]] std::vector<Count> named_value_columns(const BatchSource& source,
                                                     const ColumnOptions& options);

/// Sets `plan.candidates`. The plan's other columns must be set already.
/// @throws InvalidArgument if a pattern matches none.
void find_value_candidates(const BatchSource& source, const ColumnOptions& options,
                           ColumnPlan& plan);

/// Adds the numeric candidates to `plan.values`, and a mode of measures if there are then several
/// columns of values. Returns for each candidate whether it was added.
/// @param cells the candidates' columns in the source's first batch.
/// @throws DataError if that leaves no values.
[[nodiscard]] std::vector<bool> take_numeric_candidates(const BatchSource& source,
                                                        std::span<const Column> cells, Count rows,
                                                        ColumnPlan& plan);

/// If there are several columns of values, appends a mode whose labels are their names.
void add_measure_mode(const BatchSource& source, ColumnPlan& plan);

}  // namespace cubesvd
