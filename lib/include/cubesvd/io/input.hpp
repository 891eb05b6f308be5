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
  /// The number of rows according to the file's footer, if the footer gives one.
  std::optional<Count> stated_rows;
};

/// Opens a Parquet or Arrow file to read the `columns` at these ascending positions. If `columns`
/// is empty, the caller needs only the names and types of all columns. A decoder must verify any
/// checksums, and must give INT96 times as instants.
using ArrowDecoder = std::function<DecodedFile(const std::string& path, ArrowFormat format,
                                               const std::vector<Count>& columns)>;

/// Values at coordinates as they were given: in any order, with repeats, and NaN for a missing one.
struct Coordinates {
  Vocabularies modes;
  Entries entries;
};

/// What to read. It is one of:
/// - a file, compressed or not, or "-" for standard input;
/// - a folder of tables or of documents;
/// - several tables, or several coordinate files, which are read as one;
/// - a BatchSource or a tensor in memory, which is borrowed.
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

  /// An input in memory counts as private, except that a data set keeps the sources it was read
  /// from.
  [[nodiscard]] Sources sources() const;

  std::vector<std::string> paths;
  /// If this is not set, a Parquet or Arrow file among the paths is an error.
  ArrowDecoder decode_arrow;
  BatchSource* source = nullptr;
  /// A dense tensor may hold NaN for missing values.
  const Dataset* tensor = nullptr;
  const Coordinates* coordinates = nullptr;
};

}  // namespace cubesvd
