#pragma once

#include "cubesvd/io/batch_source.hpp"

namespace cubesvd {

/// A row of a source's last batch. Its place is worked out only for a message.
struct Row {
  const BatchSource& source;
  Count number;

  [[nodiscard]] std::string where() const { return source.where(number); }
};

/// The next batch of `source`.
/// @throws InvalidArgument if its columns are not those asked for, or a code has no text.
[[nodiscard]] ColumnBatch checked_batch(BatchSource& source,
                                        std::span<const ColumnRequest> requests);

/// A cell of any type as trimmed text, which is empty if the cell is missing. A number has the
/// fewest digits that read back exactly, and a time is ISO 8601 in UTC. It may point into
/// `scratch`.
[[nodiscard]] std::string_view cell_text(const Column& column, Count row, std::string& scratch);

}  // namespace cubesvd
