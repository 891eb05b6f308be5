#pragma once

#include <functional>
#include <variant>

#include "cubesvd/data/vocabulary.hpp"
#include "cubesvd/tensor/dense_tensor.hpp"
#include "cubesvd/tensor/sparse_tensor.hpp"

namespace cubesvd {

using FileIndices = std::vector<std::uint64_t>;

/// Entries whose coordinates are positions in `indices`, which ascend in each mode.
struct IndexedEntries {
  Entries entries;
  std::vector<FileIndices> indices;
};

/// The content of a tensor file, before repeats are merged and missing values are handled.
using RawTensor = std::variant<IndexedEntries, DenseTensor>;

struct LabelledEntries {
  Vocabularies modes;
  Entries entries;
};

/// Concatenates the entries of several files. The files' indices become the labels.
/// @param widen if set, extends a mode's indices by those of files that other processes read.
/// @throws DataError unless each part has `order` modes.
[[nodiscard]] LabelledEntries join_parts(
    std::vector<IndexedEntries> parts, Mode order,
    const std::function<FileIndices(const FileIndices&)>& widen = {});

}  // namespace cubesvd
