#pragma once

#include <memory>

#include "cubesvd/io/batch_source.hpp"

struct ArrowArrayStream;

namespace cubesvd {

/// The rows of a stream of Arrow's C interface, which needs no Arrow library. It takes the stream
/// over. Columns of text, categories, numbers, decimals, dates and times can be read, and as labels
/// lists of text too.
/// @throws DataError if the stream is not a table, and IoError if it fails.
[[nodiscard]] std::unique_ptr<BatchSource> open_arrow_stream(ArrowArrayStream& stream,
                                                             std::string name = "the table");

}  // namespace cubesvd
