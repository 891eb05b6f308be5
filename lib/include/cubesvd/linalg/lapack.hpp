#pragma once

#include <vector>

#include "cubesvd/linalg/matrix.hpp"

// The checked gateway to LAPACK. Each call throws NumericalError if LAPACK fails.
namespace cubesvd {

struct Eigenpairs {
  /// Largest first.
  std::vector<double> values;
  /// One orthonormal row per value.
  Matrix vectors;
};

/// All eigenpairs of a symmetric matrix.
[[nodiscard]] Eigenpairs symmetric_eigenpairs(Matrix a);

/// The Moore-Penrose pseudo-inverse of a positive semidefinite matrix.
[[nodiscard]] Matrix symmetric_pseudo_inverse(Matrix a);

/// The matrix u diag(values) vᵀ, where `u` and `v` have orthonormal columns.
struct Svd {
  Matrix u;
  /// Largest first, and never negative.
  std::vector<double> values;
  Matrix v;
};

/// The SVD with as many values as `a` has rows or columns, whichever are fewer.
[[nodiscard]] Svd thin_svd(Matrix a);

/// Makes the rows orthonormal by a QR factorisation. For every k, the first k rows keep their span.
/// @throws InvalidArgument if there are more rows than columns.
void orthonormalize_rows(Matrix& a);

}  // namespace cubesvd
