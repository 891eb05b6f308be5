#pragma once

#include <memory>

#include "cubesvd/io/batch_source.hpp"

struct ArrowArrayStream;

namespace cubesvd {

/// Reads the rows of a stream in Arrow's C interface, which needs no Arrow library. The result
/// takes ownership of the stream. It can read columns of text, categories, numbers, decimals, dates
/// and times. A column of labels may also hold lists of text.
/// @throws DataError if the stream is not a table, and IoError if the stream reports a failure.
[[nodiscard]] std::unique_ptr<BatchSource> open_arrow_stream(ArrowArrayStream& stream,
                                                             std::string name = "the table");

}  // namespace cubesvd
