#pragma once

#include "cubesvd/io/read.hpp"
#include "io/columns/model_columns.hpp"

namespace cubesvd {

/// Like `read_dataset`, but a table's rows become cells by the same rules as the model's own input.
/// The model's weights and scales are not applied.
[[nodiscard]] Result<Dataset> read_for_model(const Input& input, const ModelColumns& model,
                                             InputOptions options, const Context& context);

/// Rows that each name a cell. They are in input order, and repeats are kept.
struct LabelRows {
  /// For each mode, the distinct texts of its column. These may include the empty text.
  Vocabularies texts;
  /// One entry for each row, whose coordinates are positions in `texts`.
  Entries cells;
};

/// Reads a table with a column for each of the model's modes.
[[nodiscard]] Result<LabelRows> read_label_rows(const Input& input, const ModelColumns& model,
                                                const InputOptions& options,
                                                const Context& context);

}  // namespace cubesvd
