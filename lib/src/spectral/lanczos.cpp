#include "spectral/lanczos.hpp"

// Reorthogonalisation is most of Spectra's work. Eigen hands it to BLAS, under names that lead to
// eigen_products.cpp. The namespaces keep these instantiations apart from a host's own Eigen.
#define dgemv_ cubesvd_dgemv  // NOLINT(readability-identifier-naming)
#define dgemm_ cubesvd_dgemm  // NOLINT(readability-identifier-naming)
#define EIGEN_USE_BLAS
#define EIGEN_DONT_PARALLELIZE
#define Eigen cubesvd_eigen      // NOLINT(readability-identifier-naming)
#define Spectra cubesvd_spectra  // NOLINT(readability-identifier-naming)
#include <Spectra/SymEigsSolver.h>

#include <cmath>

#include "base/parallel.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/linalg/blas.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "spectral/eigen_products.hpp"

namespace cubesvd {
namespace {

constexpr double kTolerance = 1e-10;
constexpr double kRoughTolerance = 1e-2;
constexpr int kMaxRestarts = 300;
// A filter that needs more has the wrong cut.
constexpr int kMaxFilteredRestarts = 20;

// G / scale + I, or filter(G) + 2 I. Spectra's thresholds are absolute, and it breaks down on a
// singular operator.
struct ShiftedOperator {
  using Scalar = double;

  [[nodiscard]] Eigen::Index rows() const { return static_cast<Eigen::Index>(gram->size()); }

  void perform_op(const double* x, double* y) const {
    const Count n = gram->size();
    forget_eigen_product();
    run->filter ? gram->apply_filtered(*run->filter, {x, n}, {y, n}) : gram->apply({x, n}, {y, n});
    parallel_for(
        n, [x, y, stretch = run->filter ? 1 : 1 / run->scale,
            shift = run->filter ? 2.0 : 1.0](Count i) { y[i] = stretch * y[i] + shift * x[i]; });
  }

  DeflatedGram* gram;
  const LanczosRun* run;
};

std::optional<Eigenpairs> run_spectra(DeflatedGram& gram, const LanczosRun& run, Random& random) {
  ShiftedOperator shifted{&gram, &run};
  Eigen::VectorXd values;
  Eigen::MatrixXd vectors;
  try {
    Spectra::SymEigsSolver<ShiftedOperator> solver(shifted, static_cast<Eigen::Index>(run.wanted),
                                                   static_cast<Eigen::Index>(run.basis));
    Buffer<double> start(gram.size());
    random.fill_centred(start);
    solver.init(start.data());
    solver.compute(Spectra::SortRule::LargestAlge, run.filter ? kMaxFilteredRestarts : kMaxRestarts,
                   run.is_rough ? kRoughTolerance
                   : run.filter ? 10 * kTolerance
                                : kTolerance);
    if (solver.info() != Spectra::CompInfo::Successful) return std::nullopt;
    values = solver.eigenvalues();
    if (run.filter && !(values.minCoeff() > 3)) return std::nullopt;
    for (double& value : values)
      value = run.filter ? run.filter->inverse(value - 2) : (value - 1) * run.scale;
    vectors = solver.eigenvectors();
  } catch (const Error&) {
    throw;
  } catch (const std::runtime_error&) {
    return std::nullopt;  // Its tridiagonal solver gave up.
  }
  Buffer<double> rows;
  parallel_append<double>(rows, {vectors.data(), static_cast<Count>(vectors.size())});
  return Eigenpairs{{values.begin(), values.end()},
                    Matrix(run.wanted, gram.size(), std::move(rows))};
}

bool is_orthonormal(const Matrix& rows) {
  Matrix overlaps = gram(rows);
  for (Count i = 0; i < rows.rows(); ++i) overlaps(i, i) -= 1;
  return norm(overlaps.values()) < 1e-11;
}

// A random mix of the pairs has the same mix of their residuals, so one product checks them all.
bool has_small_residuals(DeflatedGram& gram, const Eigenpairs& pairs, Random& random) {
  std::vector<double> mix(pairs.values.size());
  for (double& weight : mix) weight = 1 + random.uniform();
  Buffer<double> x(gram.size());
  Buffer<double> residual(gram.size());
  multiply_into(x, transposed(pairs.vectors), mix);
  gram.apply(x, residual);
  for (Count i = 0; i < mix.size(); ++i) mix[i] *= pairs.values[i];
  multiply_into(residual, transposed(pairs.vectors), mix, 1, -1);
  const double largest = pairs.values.front();
  return norm(residual) <= norm(x) * (20 * kTolerance * largest + gram.rounding_error(largest));
}

}  // namespace

std::optional<Eigenpairs> lanczos(DeflatedGram& gram, const LanczosRun& run, Random& random) {
  auto pairs = run_spectra(gram, run, random);
  if (pairs && is_orthonormal(pairs->vectors) &&
      (run.is_rough || has_small_residuals(gram, *pairs, random))) {
    return pairs;
  }
  return std::nullopt;
}

}  // namespace cubesvd
