#include "cubesvd/linalg/lapack.hpp"

#include <fmt/format.h>
#include <lapacke.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "cubesvd/base/checked.hpp"
#include "cubesvd/linalg/blas.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "linalg/blas_call.hpp"

// Our row-major matrix is LAPACK's column-major transpose, so nothing is copied on the way in.
namespace cubesvd {
namespace {

// Asks `routine` for the size of its work space, then runs it. LAPACKE's own wrappers would
// print when they cannot allocate.
template <class Routine>
void run(const char* name, const Routine& routine) {
  const BlasCall call;
  double wanted = 0;
  lapack_int status = routine(&wanted, -1);
  if (status == 0) {
    Buffer<double> work(std::max<Count>(1, static_cast<Count>(wanted)));
    status = routine(work.data(), narrow<lapack_int>(work.size()));
  }
  if (status != 0) throw NumericalError(fmt::format("LAPACK's {} failed with {}", name, status));
}

// Returns `n` as LAPACK's integer, after checking that a work space of about `work_squares` n x n
// matrices can be addressed. LAPACK computes that size in 32 bits, and overflows silently.
lapack_int checked_lapack_size(Count n, Count work_squares) {
  std::ignore = narrow<lapack_int>(checked_product(checked_product(n, n + 8), work_squares));
  return narrow<lapack_int>(n);
}

}  // namespace

Eigenpairs symmetric_eigenpairs(Matrix a) {
  if (a.rows() != a.columns()) throw InvalidArgument("eigenpairs need a square matrix");
  const Count size = a.rows();
  if (size == 0) return {};
  const lapack_int n = checked_lapack_size(size, 2);
  std::vector<double> values(size);
  std::vector<lapack_int> integer_work(5 * size + 3);
  run("dsyevd", [&](double* work, lapack_int work_size) {
    return LAPACKE_dsyevd_work(LAPACK_COL_MAJOR, 'V', 'L', n, a.values().data(), n, values.data(),
                               work, work_size, integer_work.data(),
                               narrow<lapack_int>(integer_work.size()));
  });
  // LAPACK returns the smallest eigenvalue first.
  std::ranges::reverse(values);
  for (Count i = 0; i < size / 2; ++i) std::ranges::swap_ranges(a.row(i), a.row(size - 1 - i));
  return {std::move(values), std::move(a)};
}

Matrix symmetric_pseudo_inverse(Matrix a) {
  // An eigenvalue below this share of the largest counts as 0.
  constexpr double kSingular = 1e-13;
  Eigenpairs pairs = symmetric_eigenpairs(std::move(a));
  // The pseudo-inverse is Σ v vᵀ / λ, which is the Gram matrix of the vectors v / √λ.
  for (Count i = 0; i < pairs.values.size(); ++i) {
    const double value = pairs.values[i];
    const bool is_invertible = value > 0 && value > kSingular * pairs.values[0];
    scale(pairs.vectors.row(i), is_invertible ? 1 / std::sqrt(value) : 0);
  }
  return gram(transposed(pairs.vectors));
}

Svd thin_svd(Matrix a) {
  const Count rank = std::min(a.rows(), a.columns());
  Matrix u = Matrix::uninitialized(a.rows(), rank);
  Matrix vt = Matrix::uninitialized(rank, a.columns());
  std::vector<double> values(rank);
  if (rank > 0) {
    const auto m = narrow<lapack_int>(a.columns());
    const auto n = narrow<lapack_int>(a.rows());
    const lapack_int k = checked_lapack_size(rank, 5);
    std::vector<lapack_int> integer_work(8 * rank);
    run("dgesdd", [&](double* work, lapack_int work_size) {
      return LAPACKE_dgesdd_work(LAPACK_COL_MAJOR, 'S', m, n, a.values().data(), m, values.data(),
                                 vt.values().data(), m, u.values().data(), k, work, work_size,
                                 integer_work.data());
    });
  }
  return {std::move(u), std::move(values), transpose(vt)};
}

void orthonormalize_rows(Matrix& a) {
  if (a.rows() > a.columns()) throw InvalidArgument("too many rows to be orthonormal");
  if (a.rows() == 0) return;
  const auto m = narrow<lapack_int>(a.columns());
  const auto n = narrow<lapack_int>(a.rows());
  double* data = a.values().data();
  std::vector<double> reflectors(a.rows());
  run("dgeqrf", [&](double* work, lapack_int work_size) {
    return LAPACKE_dgeqrf_work(LAPACK_COL_MAJOR, m, n, data, m, reflectors.data(), work, work_size);
  });
  run("dorgqr", [&](double* work, lapack_int work_size) {
    return LAPACKE_dorgqr_work(LAPACK_COL_MAJOR, m, n, n, data, m, reflectors.data(), work,
                               work_size);
  });
}

}  // namespace cubesvd
