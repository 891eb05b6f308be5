#include "cubesvd/linalg/blas.hpp"

#include <cblas.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/parallel.hpp"
#include "cubesvd/base/checked.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "linalg/blas_call.hpp"
#include "linalg/strided.hpp"

namespace cubesvd {
namespace {

CBLAS_TRANSPOSE operation(MatrixView a) { return a.is_transposed ? CblasTrans : CblasNoTrans; }

blasint stride(MatrixView a) { return narrow<blasint>(std::max<Count>(1, a.stride)); }

void require_product(MatrixView a, Count b_rows, Count b_columns, Count result_size) {
  if (a.columns != b_rows || result_size != checked_product(a.rows, b_columns)) {
    throw InvalidArgument(fmt::format("cannot multiply {} x {} by {} x {} into {} values", a.rows,
                                      a.columns, b_rows, b_columns, result_size));
  }
}

// The fewest multiplications that are worth a thread, in a matrix-matrix and a matrix-vector
// product.
constexpr Count kGemmGrain = Count{1} << 20U;
constexpr Count kGemvGrain = Count{1} << 15U;

// How many parts to split a product into, along a dimension of length `side`. Each index of that
// dimension takes `cells_across` multiplications.
//
// A large product is split along its longest dimension, and each part makes a single-threaded BLAS
// call. BLAS's own threads serve only one caller at a time, and no caller inside a parallel region.
Count parts_of_product(Count side, Count cells_across, Count grain) {
  constexpr Count kLeastSide = 16;
  return part_count(side, std::max(kLeastSide, grain / std::max<Count>(cells_across, 1)));
}

// A parallel reduction over [0, size). Each part calls `add(range, sums)` on its own array of
// `count` zeros, and the result is the sum of these arrays.
template <class Add>
Buffer<double> sum_of_parts(Count size, Count parts, Count count, const Add& add) {
  std::vector<Buffer<double>> sums(parts);
  for_each_part(parts, [&](Count part) {
    sums[part].assign(count, 0.0);
    add(piece(size, part, parts), sums[part].data());
  });
  for_each_range(
      count,
      [&](Range range) {
        for (Count part = 1; part < parts; ++part)
          add_scaled(range.of(sums[0]), 1, range.of(sums[part]));
      },
      kUsualGrain / parts);
  return std::move(sums[0]);
}

void gemm(double* c, Count c_stride, MatrixView a, MatrixView b, double keep, double factor) {
  const BlasCall call;
  cblas_dgemm(CblasRowMajor, operation(a), operation(b), narrow<blasint>(a.rows),
              narrow<blasint>(b.columns), narrow<blasint>(a.columns), factor, a.data, stride(a),
              b.data, stride(b), keep, c, narrow<blasint>(c_stride));
}

}  // namespace

void add_product(double* y, MatrixView a, const double* x, double factor) {
  const MatrixView stored = a.is_transposed ? transposed(a) : a;
  const BlasCall call;
  cblas_dgemv(CblasRowMajor, operation(a), narrow<blasint>(stored.rows),
              narrow<blasint>(stored.columns), factor, a.data, stride(a), x, 1, 1.0, y, 1);
}

MatrixView transposed(MatrixView a) {
  std::swap(a.rows, a.columns);
  a.is_transposed = !a.is_transposed;
  return a;
}

void multiply_strided(double* c, Count c_stride, MatrixView a, MatrixView b, double keep,
                      double factor) {
  // Splitting the inner dimension needs a reduction, so it counts with a quarter of its length.
  const Count longest = std::max({a.rows, b.columns, a.columns / 4});
  const bool cuts_rows = longest == a.rows;
  if (cuts_rows || longest == b.columns) {
    const Count parts =
        parts_of_product(longest, a.columns * (cuts_rows ? b.columns : a.rows), kGemmGrain);
    if (parts == 1) return gemm(c, c_stride, a, b, keep, factor);
    return for_each_part(parts, [&](Count part) {
      const Range range = piece(longest, part, parts);
      if (cuts_rows) {
        gemm(c + range.begin * c_stride, c_stride, rows_of(a, range), b, keep, factor);
      } else {
        gemm(c + range.begin, c_stride, a, columns_of(b, range), keep, factor);
      }
    });
  }
  // Split the inner dimension. Each part gets at least as much of it as the result's longer side.
  const Count parts = std::min(parts_of_product(a.columns, a.rows * b.columns, kGemmGrain),
                               a.columns / std::max(a.rows, b.columns));
  if (parts == 1) return gemm(c, c_stride, a, b, keep, factor);
  const Buffer<double> sum =
      sum_of_parts(a.columns, parts, a.rows * b.columns, [&](Range range, double* own) {
        gemm(own, b.columns, columns_of(a, range), rows_of(b, range), 1, factor);
      });
  for (Count i = 0; i < a.rows; ++i, c += c_stride) {
    for (Count j = 0; j < b.columns; ++j)
      c[j] = sum[i * b.columns + j] + (keep == 0 ? 0 : keep * c[j]);
  }
}

void multiply_into(std::span<double> c, MatrixView a, MatrixView b, double keep, double factor) {
  require_product(a, b.rows, b.columns, c.size());
  if (!c.empty()) multiply_strided(c.data(), b.columns, a, b, keep, factor);
}

void multiply_into(std::span<double> y, MatrixView a, std::span<const double> x, double keep,
                   double factor) {
  require_product(a, x.size(), 1, y.size());
  // `keep` is applied here and not by dgemv. dgemv leaves y unscaled when x is empty, and some of
  // its kernels keep a NaN in y even when they scale y by 0.
  if (keep == 0) std::ranges::fill(y, 0.0);
  if (keep != 0 && keep != 1) scale(y, keep);
  if (a.rows >= a.columns) {
    const Count parts = parts_of_product(a.rows, a.columns, kGemvGrain);
    return for_each_part(parts, [&](Count part) {
      const Range range = piece(a.rows, part, parts);
      add_product(y.data() + range.begin, rows_of(a, range), x.data(), factor);
    });
  }
  const Count parts = parts_of_product(a.columns, a.rows, kGemvGrain);
  const Buffer<double> sum = sum_of_parts(a.columns, parts, a.rows, [&](Range range, double* own) {
    add_product(own, columns_of(a, range), x.data() + range.begin, factor);
  });
  add_scaled(y, 1, sum);
}

Matrix multiply(MatrixView a, MatrixView b) {
  Matrix c = Matrix::uninitialized(a.rows, b.columns);
  multiply_into(c.values(), a, b);
  return c;
}

Matrix gram(MatrixView a) {
  const auto n = narrow<blasint>(a.rows);
  const Count cells = checked_product(a.rows, a.rows);
  // Each part needs its own copy of the result, so it gets about four times as many columns as
  // rows, or more.
  const Count most_parts = a.columns / (4 * a.rows + 1) + 1;
  const Count parts = std::min(parts_of_product(a.columns, cells, kGemmGrain), most_parts);
  const auto write_lower_triangle = [&](Range range, double* own) {
    const BlasCall call;
    cblas_dsyrk(CblasRowMajor, CblasLower, operation(a), n, narrow<blasint>(range.size()), 1.0,
                columns_of(a, range).data, stride(a), 0.0, own, std::max(n, 1));
  };
  Matrix c(a.rows, a.rows, sum_of_parts(a.columns, parts, cells, write_lower_triangle));
  for (Count i = 0; i < a.rows; ++i) {
    for (Count j = 0; j < i; ++j) c(j, i) = c(i, j);
  }
  return c;
}

std::string blas_description() {
  return fmt::format("{}, kernel {}", openblas_get_config(), openblas_get_corename());
}

}  // namespace cubesvd
