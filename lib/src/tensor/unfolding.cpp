#include "cubesvd/tensor/unfolding.hpp"

#include <algorithm>

#include "cubesvd/base/checked.hpp"
#include "tensor/entry_order.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

// An unfolding, read row by row, is the tensor with its modes in this order.
std::vector<Mode> unfolded_modes(const Shape& shape, Mode mode, ColumnOrder columns) {
  require_mode(shape, mode);
  std::vector<Mode> modes = column_modes(shape.size(), mode, columns);
  modes.insert(modes.begin(), mode);
  return modes;
}

Count column_count(const Shape& shape, Mode mode) {
  return cell_count(select(shape, other_modes(shape.size(), mode)));
}

}  // namespace

std::vector<Mode> column_modes(Mode order, Mode mode, ColumnOrder columns) {
  std::vector<Mode> modes = other_modes(order, mode);
  if (columns == ColumnOrder::cyclic) {
    std::ranges::rotate(modes, std::ranges::upper_bound(modes, mode));
  } else {
    std::ranges::reverse(modes);
  }
  return modes;
}

Matrix unfold(const DenseTensor& x, Mode mode, ColumnOrder columns) {
  DenseTensor permuted = permute_modes(x, unfolded_modes(x.shape(), mode, columns));
  return {x.shape()[mode], column_count(x.shape(), mode), std::move(permuted).release()};
}

DenseTensor fold(const Matrix& unfolding, const Shape& shape, Mode mode, ColumnOrder columns) {
  require_length(shape, mode, unfolding.rows());
  const std::vector<Mode> modes = unfolded_modes(shape, mode, columns);
  const DenseTensor permuted(select(shape, modes),
                             {unfolding.values().begin(), unfolding.values().end()});
  return permute_modes(permuted, inverse_permutation(modes));
}

SparseUnfolding unfold(const SparseTensor& x, Mode mode, ColumnOrder columns,
                       const Context& context) {
  require_mode(x.shape(), mode);
  context.require_memory(2 * entries_memory(x.order(), x.size()) + dense_bytes(x.size(), 9) +
                             dense_bytes(x.shape()[mode], 3),
                         "the unfolding");
  const ThreadScope threads(context);
  const std::vector<Mode> others = column_modes(x.order(), mode, columns);
  Runs fibers = find_fibers(x, others);

  SparseUnfolding unfolding{x.shape(), mode, {}, std::vector<Buffer<Index>>(x.order())};
  const Buffer<Count> firsts =
      gather<Count>(fibers.order, std::span(fibers.starts).first(fibers.size()));
  for (const Mode other : others) unfolding.fibers[other] = gather(x.coordinates(other), firsts);
  unfolding.matrix = transpose(CsrMatrix(x.shape()[mode], std::move(fibers.starts),
                                         gather(x.coordinates(mode), fibers.order),
                                         gather(x.values(), fibers.order)));
  return unfolding;
}

SparseTensor fold(const SparseUnfolding& unfolding, const Context& context) {
  const CsrMatrix& matrix = unfolding.matrix;
  const Mode order = unfolding.shape.size();
  require_length(unfolding.shape, unfolding.mode, matrix.rows());
  Entries entries(order);
  for (const Mode other : other_modes(order, unfolding.mode)) {
    if (unfolding.fibers.size() != order || unfolding.fibers[other].size() != matrix.columns()) {
      throw InvalidArgument("each column of an unfolding needs its fiber's coordinates");
    }
    for (const Index column : matrix.indices()) {
      entries.coordinates[other].push_back(unfolding.fibers[other][column]);
    }
  }
  for (Index row = 0; row < matrix.rows(); ++row) {
    entries.coordinates[unfolding.mode].resize(matrix.offsets()[row + 1], row);
  }
  entries.values.assign(matrix.values().begin(), matrix.values().end());
  return {unfolding.shape, std::move(entries), context};
}

}  // namespace cubesvd
