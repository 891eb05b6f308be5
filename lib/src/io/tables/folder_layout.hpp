#pragma once

#include "cubesvd/io/input_options.hpp"
#include "io/columns/added_columns.hpp"

namespace cubesvd {

/// One of the files that make up a table or a tensor.
struct PartFile {
  std::string path;
  /// From the folders `key=value` on the way to it.
  std::vector<ConstantColumn> keys;
};

/// What a folder holds: parts of one table or tensor, or else documents.
struct FolderLayout {
  std::vector<PartFile> parts;
  /// The names that come with a matrix of 10x Genomics.
  std::vector<NamesFile> names;
  std::vector<std::filesystem::path> documents;
};

/// Looks at the files in or below `folder`, but for hidden ones.
/// @throws DataError if there are none, or tables stand beside other files.
/// @throws IoError
[[nodiscard]] FolderLayout find_folder_layout(const std::filesystem::path& folder,
                                              const InputOptions& options);

}  // namespace cubesvd
