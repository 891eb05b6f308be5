#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "cubesvd/data/dataset.hpp"
#include "cubesvd/io/batch_source.hpp"

namespace cubesvd {

enum class ArrowFormat { parquet, feather };

/// A Parquet or Arrow file, as a decoder has opened it.
struct DecodedFile {
  std::unique_ptr<BatchSource> rows;
  /// How many rows its footer says it has, if it says so.
  std::optional<Count> stated_rows;
};

/// Opens such a file with the columns at these positions, which ascend. With none it is asked only
/// for the names and types of all. It verifies any checksums, and gives INT96 times as instants.
using ArrowDecoder = std::function<DecodedFile(const std::string& path, ArrowFormat format,
                                               const std::vector<Count>& columns)>;

/// Values at coordinates as they were given: in any order, with repeats, and NaN for a missing one.
struct Coordinates {
  Vocabularies modes;
  Entries entries;
};

/// What to read: a file, compressed or not; a folder of tables or of documents; "-" for standard
/// input; several tables or several files of coordinates, as one; or a source or a tensor in
/// memory, which it borrows.
struct Input {
  // NOLINTBEGIN(google-explicit-constructor): it stands in for any of these arguments.
  Input(std::string path) : paths{std::move(path)} {}
  Input(const char* path) : paths{path} {}
  Input(const std::filesystem::path& path) : paths{path.string()} {}
  Input(std::vector<std::string> several, ArrowDecoder decoder = {})
      : paths(std::move(several)), decode_arrow(std::move(decoder)) {}
  Input(std::span<const std::string> several) : paths(several.begin(), several.end()) {}
  Input(BatchSource& rows) : source(&rows) {}
  // NOLINTEND(google-explicit-constructor)
  explicit Input(const Dataset* in_memory) : tensor(in_memory) {}
  explicit Input(const Coordinates* in_memory) : coordinates(in_memory) {}

  /// What is in memory counts as private, unless it is a data set that was read from files.
  [[nodiscard]] Sources sources() const;

  std::vector<std::string> paths;
  /// Without it, a Parquet or Arrow file among the paths is an error.
  ArrowDecoder decode_arrow;
  BatchSource* source = nullptr;
  /// A dense one may hold NaN.
  const Dataset* tensor = nullptr;
  const Coordinates* coordinates = nullptr;
};

}  // namespace cubesvd
