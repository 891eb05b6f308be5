#pragma once

#include "cubesvd/io/batch_source.hpp"

namespace cubesvd {

/// A row of a source's last batch. Its location is formatted only when a message needs it.
struct Row {
  const BatchSource& source;
  Count number;

  [[nodiscard]] std::string where() const { return source.where(number); }
};

/// The next batch of `source`.
/// @throws InvalidArgument if the batch lacks a requested column or a cell, or if a category code
/// or a time is out of range.
[[nodiscard]] ColumnBatch checked_batch(BatchSource& source,
                                        std::span<const ColumnRequest> requests);

/// A cell of any type as trimmed text, which is empty if the cell is missing. A number has the
/// fewest digits that read back exactly, and a time is ISO 8601 in UTC. The result may point into
/// `scratch`.
[[nodiscard]] std::string_view cell_text(const Column& column, Count row, std::string& scratch);

}  // namespace cubesvd
