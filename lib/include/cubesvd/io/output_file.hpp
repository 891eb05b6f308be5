#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cubesvd/data/sources.hpp"

namespace cubesvd {

/// Takes the bytes of a file, piece by piece.
using Sink = std::function<void(std::string_view)>;

/// A file that is still to be written. Tasks return these, so that the caller can check all outputs
/// before writing any.
struct Output {
  /// "-" stands for standard output.
  std::string path;
  /// Writes the content. If empty, the file is left over from an older result, and is to be
  /// deleted.
  std::function<void(const Sink&)> produce;
};

using Outputs = std::vector<Output>;

/// Writes the bytes that `produce` passes to its sink to `path`, gzipped if `path` ends in ".gz".
/// The write is atomic: if anything fails or throws, an existing file at `path` stays as it was.
/// @throws IoError
void write_file(const std::string& path, const std::function<void(const Sink&)>& produce);

/// Like `write_file`, for several files. None is replaced or removed until all new ones are on
/// disk.
/// @param sources the inputs from which the outputs were made.
/// @throws InvalidArgument if two outputs are the same file, or an output is one of the sources.
void write_files(const Outputs& outputs, const Sources& sources = {.is_private = false});

/// The files at these paths, including all files below a path that is a folder. "-" is standard
/// input. A pipe or a URL counts as private.
[[nodiscard]] Sources sources_at(std::span<const std::string> paths);

/// @throws InvalidArgument if writing to `path` would replace one of the sources.
void require_not_a_source(const std::string& path, const Sources& sources);

/// @throws InvalidArgument if two of these outputs are the same file.
void require_distinct_files(const std::vector<std::string>& paths);

/// Throws if `path` cannot be written, so that a long job can fail before it starts.
/// @throws IoError
void require_writable(const std::string& path);

}  // namespace cubesvd
