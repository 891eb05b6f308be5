#pragma once

#include "cubesvd/io/input.hpp"

namespace cubesvd {

/// Nothing unless it is a regular file that starts as a Parquet or an Arrow (Feather) file does.
[[nodiscard]] std::optional<ArrowFormat> arrow_format_of(const std::string& path);

/// The rows of such a file. Only the columns that are requested are decoded.
/// @throws DataError, at the end of the rows, if they are not as many as the file states.
[[nodiscard]] std::unique_ptr<BatchSource> open_arrow_file(std::string path, ArrowFormat format,
                                                           ArrowDecoder decode);

}  // namespace cubesvd
