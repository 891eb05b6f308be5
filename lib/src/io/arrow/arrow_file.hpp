#pragma once

#include "cubesvd/io/input.hpp"

namespace cubesvd {

/// The format of a regular file that starts like a Parquet or an Arrow (Feather) file, or nothing.
[[nodiscard]] std::optional<ArrowFormat> arrow_format_of(const std::string& path);

/// The rows of such a file. Only the columns that are requested are decoded.
/// @throws DataError, after the last row, if the file's footer states another number of rows.
[[nodiscard]] std::unique_ptr<BatchSource> open_arrow_file(std::string path, ArrowFormat format,
                                                           ArrowDecoder decode);

}  // namespace cubesvd
