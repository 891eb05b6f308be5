#pragma once

#include "cubesvd/io/input_options.hpp"
#include "io/columns/added_columns.hpp"

namespace cubesvd {

/// One of the files that make up a table or a tensor.
struct PartFile {
  std::string path;
  /// The partition keys, from the folders named `key=value` in its path.
  std::vector<ConstantColumn> keys;
};

/// What a folder holds: parts of one table or tensor, or else documents.
struct FolderLayout {
  std::vector<PartFile> parts;
  /// The names that come with a matrix of 10x Genomics.
  std::vector<NamesFile> names;
  std::vector<std::filesystem::path> documents;
};

/// Classifies the files in or below `folder`, ignoring hidden ones.
/// @throws DataError if there are no files, or if tables are mixed with other files.
/// @throws IoError
[[nodiscard]] FolderLayout find_folder_layout(const std::filesystem::path& folder,
                                              const InputOptions& options);

}  // namespace cubesvd
