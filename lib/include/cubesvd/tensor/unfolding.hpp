#pragma once

#include <vector>

#include "cubesvd/linalg/csr_matrix.hpp"
#include "cubesvd/tensor/sparse_tensor.hpp"

namespace cubesvd {

/// How the fibers along mode n are laid out as the columns of an unfolding.
enum class ColumnOrder {
  /// From slowest to fastest, modes n+1, …, N, 1, …, n-1: De Lathauwer's order, and the thesis's.
  cyclic,
  /// Mode 1 varies fastest and mode N slowest: Kolda's order, and the lecture's.
  first_fastest,
};

/// The modes that number the columns of an unfolding, slowest first.
[[nodiscard]] std::vector<Mode> column_modes(Mode order, Mode mode, ColumnOrder columns);

[[nodiscard]] Matrix unfold(const DenseTensor& x, Mode mode,
                            ColumnOrder columns = ColumnOrder::cyclic);

/// Refolds a matrix into a tensor: the inverse of `unfold`.
/// @throws InvalidArgument if the matrix is not an unfolding of `shape`.
[[nodiscard]] DenseTensor fold(const Matrix& unfolding, const Shape& shape, Mode mode,
                               ColumnOrder columns = ColumnOrder::cyclic);

/// An unfolding without its empty columns. The full unfolding may have more than 2^64 columns, so a
/// column is identified by its fiber's coordinates and not by a number.
struct SparseUnfolding {
  Shape shape;
  Mode mode = 0;
  CsrMatrix matrix;
  /// `fibers[m][c]` is the index along mode m of stored column c. `fibers[mode]` is empty.
  std::vector<Buffer<Index>> fibers;
};

[[nodiscard]] SparseUnfolding unfold(const SparseTensor& x, Mode mode,
                                     ColumnOrder columns = ColumnOrder::cyclic,
                                     const Context& context = {});

[[nodiscard]] SparseTensor fold(const SparseUnfolding& unfolding, const Context& context = {});

}  // namespace cubesvd
