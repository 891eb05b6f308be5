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

/// A file that a task has not yet written, so that the caller can check all of them first.
struct Output {
  /// "-" stands for standard output.
  std::string path;
  /// If it is empty, the file is a part of an older result, and is to go.
  std::function<void(const Sink&)> produce;
};

using Outputs = std::vector<Output>;

/// Writes what `produce` gives its sink to `path`, gzipped if that ends in ".gz". It is atomic:
/// if anything fails or throws, a file that was at `path` stays as it was.
/// @throws IoError
void write_file(const std::string& path, const std::function<void(const Sink&)>& produce);

/// The same for several files: none is replaced or removed until all new ones are on disk.
/// @param sources what they were made from.
/// @throws InvalidArgument if two are the same file, or one is among the sources.
void write_files(const Outputs& outputs, const Sources& sources = {.is_private = false});

/// The files at these paths, and those below any that is a folder. "-" is standard input. A pipe or
/// a URL counts as private.
[[nodiscard]] Sources sources_at(std::span<const std::string> paths);

/// @throws InvalidArgument if writing to `path` would replace one of the sources.
void require_not_a_source(const std::string& path, const Sources& sources);

/// @throws InvalidArgument if two of these outputs are the same file.
void require_distinct_files(const std::vector<std::string>& paths);

/// Fails as writing to `path` would, so that a long job need not run first.
/// @throws IoError
void require_writable(const std::string& path);

}  // namespace cubesvd
