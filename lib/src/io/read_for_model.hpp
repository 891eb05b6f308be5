#pragma once

#include "cubesvd/io/read.hpp"
#include "io/columns/model_columns.hpp"

namespace cubesvd {

/// As `read_dataset`, but a table's rows become cells as the model's did. The model's weights and
/// scales are not applied.
[[nodiscard]] Result<Dataset> read_for_model(const Input& input, const ModelColumns& model,
                                             InputOptions options, const Context& context);

/// Rows that each name a cell, in their own order and with repeats.
struct LabelRows {
  /// For each mode, the distinct texts of its column. One may be empty.
  Vocabularies texts;
  /// Positions in those.
  Entries cells;
};

/// Reads a table with a column for each of the model's modes.
[[nodiscard]] Result<LabelRows> read_label_rows(const Input& input, const ModelColumns& model,
                                                const InputOptions& options,
                                                const Context& context);

}  // namespace cubesvd
