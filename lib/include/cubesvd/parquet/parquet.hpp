#pragma once

#include <memory>

#include "cubesvd/io/input.hpp"

// Parquet and Arrow files. Link cubesvd::parquet, which is built if Apache Arrow is found.
namespace cubesvd {

/// An ArrowDecoder. Set it in an Input, and its paths and folders may hold Parquet and Arrow files.
/// @throws IoError
[[nodiscard]] DecodedFile decode_arrow_file(const std::string& path, ArrowFormat format,
                                            const std::vector<Count>& columns);

/// Whether `path` is a regular file that starts like a Parquet or an Arrow (Feather) file.
[[nodiscard]] bool is_arrow_file(const std::string& path);

/// The rows of Parquet or Arrow files, one file after the other. Only the requested columns of a
/// Parquet file are read.
/// @throws IoError if a file cannot be read, and DataError if the files' columns differ.
[[nodiscard]] std::unique_ptr<BatchSource> open_arrow_files(std::vector<std::string> paths);

}  // namespace cubesvd
