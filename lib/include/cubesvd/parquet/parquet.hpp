#pragma once

#include <memory>

#include "cubesvd/io/input.hpp"

// Parquet and Arrow files. Link cubesvd::parquet, which is built if Apache Arrow is found.
namespace cubesvd {

/// An ArrowDecoder. With it, an Input's paths and folders may hold such files.
/// @throws IoError
[[nodiscard]] DecodedFile decode_arrow_file(const std::string& path, ArrowFormat format,
                                            const std::vector<Count>& columns);

/// Whether it is a regular file that starts as a Parquet or an Arrow (Feather) file does.
[[nodiscard]] bool is_arrow_file(const std::string& path);

/// The rows of such files, one after the other. Of a Parquet file only the columns that are asked
/// for are read.
/// @throws IoError if one cannot be read, and DataError if their columns differ.
[[nodiscard]] std::unique_ptr<BatchSource> open_arrow_files(std::vector<std::string> paths);

}  // namespace cubesvd
