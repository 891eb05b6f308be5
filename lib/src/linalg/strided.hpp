#pragma once

#include "base/parallel.hpp"
#include "cubesvd/linalg/blas.hpp"

// Products and submatrix views that check nothing. The caller must have checked the sizes.
namespace cubesvd {

/// c = keep * c + factor * a b, where the rows of `c` are `c_stride` apart.
void multiply_strided(double* c, Count c_stride, MatrixView a, MatrixView b, double keep,
                      double factor);

/// y += factor * a x, in one BLAS call.
void add_product(double* y, MatrixView a, const double* x, double factor);

[[nodiscard]] inline MatrixView rows_of(MatrixView a, Range range) {
  a.data += range.begin * (a.is_transposed ? 1 : a.stride);
  a.rows = range.size();
  return a;
}

[[nodiscard]] inline MatrixView columns_of(MatrixView a, Range range) {
  return transposed(rows_of(transposed(a), range));
}

}  // namespace cubesvd
