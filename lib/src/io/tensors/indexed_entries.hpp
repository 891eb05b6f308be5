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

/// What a tensor file holds, before repeats are merged and gaps are judged.
using RawTensor = std::variant<IndexedEntries, DenseTensor>;

struct LabelledEntries {
  Vocabularies modes;
  Entries entries;
};

/// The entries of several files, with the indices as labels.
/// @param widen adds to a mode's indices those of files that are read elsewhere.
/// @throws DataError unless each part has `order` modes.
[[nodiscard]] LabelledEntries join_parts(
    std::vector<IndexedEntries> parts, Mode order,
    const std::function<FileIndices(const FileIndices&)>& widen = {});

}  // namespace cubesvd
