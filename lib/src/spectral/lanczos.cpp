#include "spectral/lanczos.hpp"

// Reorthogonalisation is most of Spectra's work, and Eigen hands it to BLAS. The first two macros
// redirect those calls to eigen_products.cpp. The namespaces are renamed, so that these template
// instantiations cannot clash with a copy of Eigen in the host program.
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
constexpr double kFilteredTolerance = 10 * kTolerance;
constexpr double kRoughTolerance = 1e-2;
constexpr int kMaxRestarts = 300;
// If a filtered run needs more restarts than this, the filter's cut was badly chosen.
constexpr int kMaxFilteredRestarts = 20;

// The operator that Spectra sees: G / scale + I, or filter(G) + 2 I. It is scaled because Spectra's
// thresholds are absolute, and shifted because Spectra breaks down on a singular operator.
struct ShiftedOperator {
  using Scalar = double;

  static constexpr double kPlainShift = 1;
  static constexpr double kFilteredShift = 2;

  [[nodiscard]] Eigen::Index rows() const { return static_cast<Eigen::Index>(gram->size()); }

  void perform_op(const double* x, double* y) const {
    const Count n = gram->size();
    forget_eigen_product();
    if (run->filter) {
      gram->apply_filtered(*run->filter, {x, n}, {y, n});
    } else {
      gram->apply({x, n}, {y, n});
    }
    const double stretch = run->filter ? 1 : 1 / run->scale;
    const double shift = run->filter ? kFilteredShift : kPlainShift;
    parallel_for(n, [x, y, stretch, shift](Count i) { y[i] = stretch * y[i] + shift * x[i]; });
  }

  // The eigenvalue of G that corresponds to an eigenvalue of this operator.
  [[nodiscard]] double eigenvalue_of_gram(double value) const {
    if (run->filter) return run->filter->inverse(value - kFilteredShift);
    return (value - kPlainShift) * run->scale;
  }

  DeflatedGram* gram;
  const LanczosRun* run;
};

double spectra_tolerance(const LanczosRun& run) {
  if (run.is_rough) return kRoughTolerance;
  return run.filter ? kFilteredTolerance : kTolerance;
}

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
                   spectra_tolerance(run));
    if (solver.info() != Spectra::CompInfo::Successful) return std::nullopt;
    values = solver.eigenvalues();
    // The filter exceeds 1 only above its cut, so a value up to 1 means that the cut was too high.
    if (run.filter && !(values.minCoeff() > 1 + ShiftedOperator::kFilteredShift))
      return std::nullopt;
    for (double& value : values) value = shifted.eigenvalue_of_gram(value);
    vectors = solver.eigenvectors();
  } catch (const Error&) {
    throw;
  } catch (const std::runtime_error&) {
    return std::nullopt;  // Spectra's tridiagonal eigensolver did not converge.
  }
  Buffer<double> rows;
  parallel_append<double>(rows, {vectors.data(), static_cast<Count>(vectors.size())});
  return Eigenpairs{{values.begin(), values.end()},
                    Matrix(run.wanted, gram.size(), std::move(rows))};
}

bool is_orthonormal(const Matrix& rows) {
  constexpr double kOrthonormalityTolerance = 1e-11;
  Matrix overlaps = gram(rows);
  for (Count i = 0; i < rows.rows(); ++i) overlaps(i, i) -= 1;
  return norm(overlaps.values()) < kOrthonormalityTolerance;
}

// The residual of a random linear combination of the eigenvectors is the same combination of their
// residuals, so one product with G checks them all.
bool has_small_residuals(DeflatedGram& gram, const Eigenpairs& pairs, Random& random) {
  constexpr double kResidualTolerance = 20 * kTolerance;
  std::vector<double> mix(pairs.values.size());
  for (double& weight : mix) weight = 1 + random.uniform();
  Buffer<double> x(gram.size());
  Buffer<double> residual(gram.size());
  multiply_into(x, transposed(pairs.vectors), mix);
  gram.apply(x, residual);
  for (Count i = 0; i < mix.size(); ++i) mix[i] *= pairs.values[i];
  multiply_into(residual, transposed(pairs.vectors), mix, 1, -1);
  const double largest = pairs.values.front();
  return norm(residual) <= norm(x) * (kResidualTolerance * largest + gram.rounding_error(largest));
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
