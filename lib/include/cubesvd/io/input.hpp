#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "cubesvd/data/dataset.hpp"
#include "cubesvd/io/batch_source.hpp"

namespace cubesvd {

/// What to read: a file, compressed or not; a folder of documents; "-" for standard input; several
/// tables or several files of coordinates, as one; or a source or a tensor in memory, which it
/// borrows.
struct Input {
  // NOLINTBEGIN(google-explicit-constructor): it stands in for any of these arguments.
  Input(std::string path) : paths{std::move(path)} {}
  Input(const char* path) : paths{path} {}
  Input(const std::filesystem::path& path) : paths{path.string()} {}
  Input(std::vector<std::string> several) : paths(std::move(several)) {}
  Input(std::span<const std::string> several) : paths(several.begin(), several.end()) {}
  Input(BatchSource& rows) : source(&rows) {}
  // NOLINTEND(google-explicit-constructor)
  explicit Input(const Dataset* in_memory) : tensor(in_memory) {}

  std::vector<std::string> paths;
  BatchSource* source = nullptr;
  /// A dense one may hold NaN.
  const Dataset* tensor = nullptr;
};

}  // namespace cubesvd
