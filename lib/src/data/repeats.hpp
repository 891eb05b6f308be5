#pragma once

#include <string>

#include "cubesvd/data/schema.hpp"
#include "cubesvd/tensor/sparse_tensor.hpp"

namespace cubesvd {

/// The tensor with one entry for each distinct cell.
/// @param times optionally, the time of each entry. On return it holds the latest time of each
/// cell.
[[nodiscard]] SparseTensor merge_repeats(const Shape& shape, Entries entries, Repeats repeats,
                                         const Context& context, Buffer<double>* times = nullptr);

/// The notice for `count` entries that were merged into others.
[[nodiscard]] std::string describe_merge(Count count, Repeats repeats);

}  // namespace cubesvd
