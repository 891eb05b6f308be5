#pragma once

#include <functional>
#include <vector>

#include "cubesvd/base/random.hpp"
#include "cubesvd/linalg/matrix.hpp"
#include "cubesvd/tensor/sparse_tensor.hpp"

namespace cubesvd::test {

Matrix random_matrix(Count rows, Count columns, Random& random);
Matrix random_orthonormal(Count rows, Count columns, Random& random);
std::vector<Matrix> random_factors(const Shape& shape, const Shape& ranks, Random& random);
DenseTensor random_dense(const Shape& shape, Random& random);
/// The sum of `rank` random components.
DenseTensor low_rank(const Shape& shape, Index rank, Random& random);
/// Near a standard normal number.
double noise(Random& random);
/// `draws` cells with low indices favoured, so that fibers of all lengths occur.
SparseTensor random_sparse(const Shape& shape, Count draws, Random& random);

/// Calls `check` with seeded tensors of orders 2 to 5: with real values and with all 1, nearly
/// empty and nearly full, and some large enough to be shared among threads.
void for_each_sample(const std::function<void(const SparseTensor&, Random&)>& check);

/// From rows of indices that count from 1, each followed by a value.
SparseTensor tensor_of(const std::vector<std::vector<double>>& rows);
/// An order-3 tensor with `value(i)` in cell (i, i, i), for i from 1.
SparseTensor diagonal(Index size, const std::function<double(Index)>& value);
/// The 3 x 2 x 3 example of Schnuck (2010), section 2.2.1.
DenseTensor thesis_tensor();
/// The rank-one tensor (1, 2) ∘ (1, 2) ∘ (1, 2), without its last cell.
SparseTensor one_cell_absent();

}  // namespace cubesvd::test
