#pragma once

#include "io/columns/column_plan.hpp"

// The columns of values in a wide table, which a pattern such as "temp_*" may choose.
namespace cubesvd {

[[nodiscard]] inline bool is_pattern(std::string_view name) {
  return name.find('*') != std::string_view::npos;
}

/// Whether `options` choose values by a pattern that is not the very name of a column.
[[nodiscard]] bool has_value_pattern(const BatchSource& source, const ColumnOptions& options);

/// Whether `options` ask for several columns of values and no modes, and the table holds no
/// taggings.
[[nodiscard]] bool is_wide_table(const BatchSource& source, const ColumnOptions& options);

/// The columns of values that `options` give by name or by number.
[[nodiscard]] std::vector<Count> named_value_columns(const BatchSource& source,
                                                     const ColumnOptions& options);

/// Sets the plan's `candidates`, once it has its other columns.
/// @throws InvalidArgument if a pattern matches none.
void find_value_candidates(const BatchSource& source, const ColumnOptions& options,
                           ColumnPlan& plan);

/// Adds to the plan's values those of its candidates that hold numbers, and a mode for the values
/// if they are then several. Returns whether it took each candidate.
/// @param cells the candidates' columns in the source's first batch.
/// @throws DataError if that leaves no values.
[[nodiscard]] std::vector<bool> take_numeric_candidates(const BatchSource& source,
                                                        std::span<const Column> cells, Count rows,
                                                        ColumnPlan& plan);

/// Makes the columns of values a last mode, if they are several.
void add_measure_mode(const BatchSource& source, ColumnPlan& plan);

}  // namespace cubesvd
