#include "cubesvd/linalg/blas.hpp"

#include <cblas.h>
#include <fmt/format.h>

#include <algorithm>

#include "cubesvd/base/checked.hpp"
#include "linalg/blas_call.hpp"

namespace cubesvd {
namespace {

CBLAS_TRANSPOSE operation(MatrixView a) { return a.is_transposed ? CblasTrans : CblasNoTrans; }

blasint stride(MatrixView a) {
  return narrow<blasint>(std::max<Count>(1, a.is_transposed ? a.rows : a.columns));
}

void require_product(MatrixView a, Count b_rows, Count b_columns, Count result_size) {
  if (a.columns != b_rows || result_size != checked_product(a.rows, b_columns)) {
    throw InvalidArgument(fmt::format("cannot multiply {} x {} by {} x {} into {} values", a.rows,
                                      a.columns, b_rows, b_columns, result_size));
  }
}

}  // namespace

MatrixView transposed(MatrixView a) {
  std::swap(a.rows, a.columns);
  a.is_transposed = !a.is_transposed;
  return a;
}

void multiply_into(std::span<double> c, MatrixView a, MatrixView b, double keep, double factor) {
  require_product(a, b.rows, b.columns, c.size());
  if (c.empty()) return;
  const auto columns = narrow<blasint>(b.columns);
  const BlasCall call;
  cblas_dgemm(CblasRowMajor, operation(a), operation(b), narrow<blasint>(a.rows), columns,
              narrow<blasint>(a.columns), factor, a.data, stride(a), b.data, stride(b), keep,
              c.data(), columns);
}

void multiply_into(std::span<double> y, MatrixView a, std::span<const double> x, double keep,
                   double factor) {
  require_product(a, x.size(), 1, y.size());
  // dgemv leaves y alone when x is empty, and some kernels let a stale NaN through a factor of 0.
  for (double& value : y) value = keep == 0 ? 0 : keep * value;
  const MatrixView stored = a.is_transposed ? transposed(a) : a;
  const BlasCall call;
  cblas_dgemv(CblasRowMajor, operation(a), narrow<blasint>(stored.rows),
              narrow<blasint>(stored.columns), factor, a.data, stride(a), x.data(), 1, 1.0,
              y.data(), 1);
}

Matrix multiply(MatrixView a, MatrixView b) {
  Matrix c = Matrix::uninitialized(a.rows, b.columns);
  multiply_into(c.values(), a, b);
  return c;
}

Matrix gram(MatrixView a) {
  Matrix c(a.rows, a.rows);
  const auto n = narrow<blasint>(a.rows);
  const BlasCall call;
  cblas_dsyrk(CblasRowMajor, CblasLower, operation(a), n, narrow<blasint>(a.columns), 1.0, a.data,
              stride(a), 0.0, c.values().data(), std::max(n, 1));
  for (Count i = 0; i < a.rows; ++i) {
    for (Count j = 0; j < i; ++j) c(j, i) = c(i, j);
  }
  return c;
}

std::string blas_description() {
  return fmt::format("{}, kernel {}", openblas_get_config(), openblas_get_corename());
}

}  // namespace cubesvd
