#include "spectral/eigen_products.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "cubesvd/base/error.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "linalg/strided.hpp"

// The dgemv and dgemm that Eigen calls inside Spectra. They go through the library's own products,
// which share the work among its threads. A column-major matrix is our transposed one.
namespace cubesvd {
namespace {

// Spectra reorthogonalises a vector f against its basis V: it computes c = Vᵀ f, subtracts V c, and
// computes Vᵀ f again until that is 0 to the last bit. V is far larger than the cache, so these
// passes would be a third of a solve. Two rules leave out half of them, and change a result by no
// more than its rounding error. `lanczos` checks the vectors that come out.
//
// 1. An overlap (an element of c) below this share of ‖f‖ counts as 0, so that the subtraction can
//    skip its column of V.
constexpr double kRoundingError = 1e-14;
// 2. A correction V c below this share of ‖f‖ leaves only overlaps that count as 0 (Kahan's "twice
//    is enough"), so the next Vᵀ f is not computed.
constexpr double kSmallCorrection = 1e-3;

// The progress of one reorthogonalisation, which spans several dgemv calls.
struct Reorthogonalization {
  const double* basis = nullptr;
  const double* vector = nullptr;
  /// The overlaps are so small that one subtraction makes the vector orthogonal (rule 2).
  bool is_nearly_orthogonal = false;
  /// That subtraction has been made.
  bool is_corrected = false;
};
thread_local Reorthogonalization current_reorthogonalization;

// y += factor * rowsᵀ weights, without reading the rows whose weight is 0.
void add_rows(std::span<double> y, MatrixView rows, std::span<const double> weights,
              double factor) {
  for_each_range(
      y.size(),
      [&](Range range) {
        for (Count first = 0, end = 0; first < weights.size(); first = end + 1) {
          // Each run of nonzero weights takes one BLAS call.
          end = first;
          while (end < weights.size() && weights[end] != 0) ++end;
          const Range run{first, end};
          if (run.size() > 0)
            add_product(&y[range.begin], transposed(columns_of(rows_of(rows, run), range)),
                        &weights[first], factor);
        }
      },
      1 + 2 * kUsualGrain / (weights.size() + 1));
}

// y += factor * basis x, with both of the rules above. The basis vectors are the rows of `basis`.
void add_overlaps(std::span<double> y, MatrixView basis, std::span<const double> x, double factor) {
  const Reorthogonalization last = std::exchange(current_reorthogonalization, {});
  if (last.is_corrected && last.basis == basis.data && last.vector == x.data()) return;
  std::vector<double> overlaps(y.size());
  multiply_into(overlaps, basis, x);
  const double length = norm(x);
  std::ranges::replace_if(
      overlaps, [&](double overlap) { return std::abs(overlap) < kRoundingError * length; }, 0.0);
  add_scaled(y, factor, overlaps);
  current_reorthogonalization = {basis.data, x.data(), norm(overlaps) < kSmallCorrection * length};
}

// The transpose of op(A), where op(A) is `rows` x `columns`.
MatrixView transposed_operand(char operation, const double* a, Count rows, Count columns,
                              int stride) {
  MatrixView view =
      operation == 'N' ? MatrixView(a, columns, rows) : transposed({a, rows, columns});
  view.stride = stride;
  return view;
}

}  // namespace

void forget_eigen_product() { current_reorthogonalization = {}; }

extern "C" int cubesvd_dgemv(const char* operation, const int* rows, const int* columns,
                             const double* factor, const double* a, const int* stride,
                             const double* x, const int* x_step, const double* keep, double* y,
                             const int* y_step) {
  if (*x_step != 1 || *y_step != 1)
    throw NumericalError("Eigen asked for a product with a strided vector");
  const MatrixView basis = transposed_operand('N', a, *rows, *columns, *stride);
  const std::span result(y, *operation == 'N' ? basis.columns : basis.rows);
  if (*keep != 1) scale(result, *keep);
  if (*operation == 'N') {
    add_rows(result, basis, {x, basis.rows}, *factor);
    Reorthogonalization& state = current_reorthogonalization;
    const bool subtracts_overlaps = state.basis == a && state.vector == y && *factor == -1;
    state.is_corrected = state.is_nearly_orthogonal && subtracts_overlaps;
  } else {
    add_overlaps(result, basis, {x, basis.columns}, *factor);
  }
  return 0;
}

extern "C" int cubesvd_dgemm(const char* a_operation, const char* b_operation, const int* rows,
                             const int* columns, const int* inner, const double* factor,
                             const double* a, const int* a_stride, const double* b,
                             const int* b_stride, const double* keep, double* c,
                             const int* c_stride) {
  forget_eigen_product();
  multiply_strided(c, *c_stride, transposed_operand(*b_operation, b, *inner, *columns, *b_stride),
                   transposed_operand(*a_operation, a, *rows, *inner, *a_stride), *keep, *factor);
  return 0;
}

}  // namespace cubesvd
