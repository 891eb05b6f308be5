#include "cubesvd/decomp/cp_diagnosis.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/parallel.hpp"
#include "cubesvd/base/checked.hpp"
#include "cubesvd/linalg/blas.hpp"
#include "cubesvd/linalg/lapack.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "decomp/forms/factors.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

// Unit columns count as independent if no eigenvalue of their Gram matrix is below this.
constexpr double kIndependent = 1e-10;

// Whether every subset of `count` columns is linearly independent.
bool are_all_independent(const Matrix& gram, Count count) {
  std::vector<char> is_chosen(gram.rows(), 0);
  std::fill_n(is_chosen.begin(), count, 1);
  do {
    Buffer<double> minor;
    for (Count cell = 0; cell < gram.values().size(); ++cell) {
      if (is_chosen[cell / gram.rows()] != 0 && is_chosen[cell % gram.rows()] != 0)
        minor.push_back(gram.values()[cell]);
    }
    if (symmetric_eigenpairs({count, count, std::move(minor)}).values.back() < kIndependent)
      return false;
  } while (std::ranges::prev_permutation(is_chosen).found);
  return true;
}

// Lower and upper bounds on the Kruskal rank: the largest k for which any k columns are
// independent. The bounds differ if there are too many subsets to check.
std::array<Count, 2> k_rank_bounds(const Matrix& gram) {
  constexpr double kMostSubsets = 5000;
  const Count rank = std::ranges::count_if(symmetric_eigenpairs(gram).values,
                                           [](double value) { return value >= kIndependent; });
  if (rank == gram.rows()) return {rank, rank};
  double subsets = 1;
  for (Count k = 0; k < rank; ++k) {
    subsets *= static_cast<double>(gram.rows() - k) / static_cast<double>(k + 1);
    if (subsets > kMostSubsets) return {k, rank};
    if (!are_all_independent(gram, k + 1)) return {k, k};
  }
  return {rank, rank};
}

}  // namespace

Matrix congruences(const CpModel& model) {
  return product_of_others(column_grams(model.factors()), model.factors().size());
}

double agreement(const CpModel& one, const CpModel& other) {
  std::vector<Matrix> cosines;
  for (Mode mode = 0; mode < one.factors().size(); ++mode)
    cosines.push_back(column_cosines(one.factors()[mode], other.factors()[mode]));
  const Matrix similarity = product_of_others(cosines, cosines.size());
  double sum = 0;
  const std::vector<Count> matches = match_columns(similarity);
  for (Count r = 0; r < matches.size(); ++r) sum += similarity(r, matches[r]);
  return std::min(sum / static_cast<double>(one.rank()), 1.0);
}

std::vector<std::array<Index, 2>> degenerate_pairs(const CpModel& model) {
  constexpr double kCancelling = -0.85;
  const Matrix cosines = congruences(model);
  std::vector<std::array<Index, 2>> pairs;
  for (Index r = 0; r < model.rank(); ++r) {
    for (Index s = r + 1; s < model.rank(); ++s) {
      if (cosines(r, s) < kCancelling && model.weights()[s] > 0) pairs.push_back({r, s});
    }
  }
  return pairs;
}

std::optional<bool> meets_kruskal_condition(const CpModel& model) {
  if (model.weights().back() == 0) return false;
  Count least = 0;
  Count most = 0;
  for (const Matrix& gram : column_grams(model.factors())) {
    const auto [low, high] = k_rank_bounds(gram);
    least += low;
    most += high;
  }
  const Count needed = 2 * model.rank() + model.factors().size() - 1;
  if (least >= needed || model.rank() == 1) return true;
  if (most < needed) return false;
  return std::nullopt;
}

std::optional<double> core_consistency(const TensorOperator& x, const CpModel& model,
                                       const Context& context) {
  constexpr double kMostCoreCells = 0x1p20;
  const Shape ranks = factor_ranks(x.shape(), model.factors());
  const double largest = model.weights().front();
  if (dense_bytes(ranks) > kMostCoreCells * sizeof(double) || largest == 0 || x.is_partial())
    return std::nullopt;
  const ThreadScope threads(context);
  // Each mode takes an equal share of the weights, so that the order of the modes does not matter.
  std::vector<double> shares = model.weights();
  for (double& share : shares)
    share = std::pow(share / largest, 1 / static_cast<double>(x.order()));
  std::vector<Matrix> inverses;
  for (Matrix factor : model.factors()) {
    scale_columns(factor, shares);
    inverses.push_back(multiply(factor, symmetric_pseudo_inverse(gram(transposed(factor)))));
  }
  // The least-squares Tucker core for these factors, less the superdiagonal core of the CP model.
  DenseTensor excess = x.project(inverses, context);
  for (Index r = 0; r < model.rank(); ++r) excess.at(Shape(x.order(), r)) -= largest;
  return 100 *
         (1 - std::pow(norm(excess.values()) / largest, 2) / static_cast<double>(model.rank()));
}

}  // namespace cubesvd
