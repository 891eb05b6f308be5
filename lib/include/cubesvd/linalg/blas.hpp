#pragma once

#include <span>
#include <string>

#include "cubesvd/linalg/matrix.hpp"

// The checked gateway to BLAS. Each call throws InvalidArgument if the sizes do not agree, and
// LimitExceeded if one is past the 32 bits that BLAS takes.
namespace cubesvd {

/// Borrowed row-major values that are read as a matrix or as its transpose.
struct MatrixView {
  MatrixView(const double* values, Count row_count, Count column_count)
      : data(values), rows(row_count), columns(column_count), stride(column_count) {}
  // NOLINTNEXTLINE(google-explicit-constructor): converts as a string does to string_view.
  MatrixView(const Matrix& matrix)
      : MatrixView(matrix.values().data(), matrix.rows(), matrix.columns()) {}

  const double* data;
  /// The size as read, after any transposition.
  Count rows;
  Count columns;
  bool is_transposed = false;
  /// The distance from one stored row to the next, in values (BLAS's leading dimension).
  Count stride;
};

[[nodiscard]] MatrixView transposed(MatrixView a);

/// c = keep * c + factor * a b, where `c` is row-major. With `keep` 0, `c` is not read.
void multiply_into(std::span<double> c, MatrixView a, MatrixView b, double keep = 0,
                   double factor = 1);

/// y = keep * y + factor * a x. With `keep` 0, `y` is not read.
void multiply_into(std::span<double> y, MatrixView a, std::span<const double> x, double keep = 0,
                   double factor = 1);

[[nodiscard]] Matrix multiply(MatrixView a, MatrixView b);

/// The Gram matrix a aᵀ.
[[nodiscard]] Matrix gram(MatrixView a);

/// The BLAS build in use, with the CPU kernel that it chose.
[[nodiscard]] std::string blas_description();

}  // namespace cubesvd
