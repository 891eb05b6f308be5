#include "decomp/objectives/normal_equations.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/parallel.hpp"
#include "base/simd.hpp"
#include "cubesvd/base/checked.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "cubesvd/tensor/tensor_operator.hpp"

namespace cubesvd {
namespace {

constexpr double kLeastPivot = 1e-7;

// The Cholesky factor of A + ridge I, and under it the forward solution for b, the last row of `a`.
// Returns false if A is nearly singular and there is no ridge.
bool factorize(MatrixView a, double ridge, Matrix& lower) {
  for (Count i = 0; i < lower.rows(); ++i) {
    for (Count j = 0; j <= i && j < lower.columns(); ++j) {
      const double cell = a.data[i * a.columns + j];
      const double rest = cell - dot(lower.row(i).first(j), lower.row(j).first(j));
      if (i == j && ridge == 0 && rest <= kLeastPivot * cell) return false;
      lower(i, j) = i == j ? std::sqrt(std::max(rest, 0.0) + ridge) : rest / lower(j, j);
    }
  }
  return true;
}

// Turns y into the u for which Lᵀ u = y.
void back_substitute(const Matrix& lower, std::span<double> y) {
  for (Count i = y.size(); i-- > 0;) {
    y[i] /= lower(i, i);
    add_scaled(y.first(i), -y[i], lower.row(i));
  }
}

// Solves A u = b. A slice may have fewer known cells than the rank, and a ridge then picks the
// shortest solution.
void solve_row(MatrixView a, std::span<double> row, Matrix& lower) {
  const Count rank = row.size();
  double trace = 0;
  for (Count i = 0; i < rank; ++i) trace += a.data[i * a.columns + i];
  if (!factorize(a, 0, lower) && !factorize(a, kLeastPivot * trace, lower))
    return static_cast<void>(std::ranges::fill(row, 0.0));
  std::ranges::copy(lower.row(rank), row.begin());
  back_substitute(lower, row);
}

// Returns the gain. Most coordinates are 0 and stay so, and with the slope at hand they cost
// nothing.
double descend_once(MatrixView a, std::span<double> slope, std::span<double> row) {
  // Products of smaller values would be subnormal, which is very slow.
  constexpr double kVanishing = 1e-30;
  double gain = 0;
  for (Count i = 0; i < row.size(); ++i) {
    if (row[i] == 0 && slope[i] <= 0) continue;
    const std::span line(a.data + i * a.columns, row.size());
    const double best = line[i] > 0 ? row[i] + slope[i] / line[i] : 0;
    const double step = best > kVanishing ? best - row[i] : -row[i];
    add_scaled(slope, -step, line);
    gain += line[i] * step * step;
    row[i] += step;
  }
  return gain;
}

double squared_error(MatrixView a, std::span<const double> row) {
  const double* b = a.data + row.size() * a.columns;
  double error = b[row.size()];
  for (Count i = 0; i < row.size(); ++i)
    error += row[i] * (dot({a.data + i * a.columns, row.size()}, row) - 2 * b[i]);
  return error;
}

}  // namespace

void descend_nonnegative(MatrixView a, std::span<const double> b, std::span<double> row) {
  constexpr int kMostPasses = 10;
  constexpr double kEnough = 1e-2;

  std::vector slope(b.begin(), b.begin() + std::ssize(row));

  with_widest_simd([&] {
    for (Count i = 0; i < row.size(); ++i) {
      if (row[i] != 0) add_scaled(slope, -row[i], {a.data + i * a.columns, row.size()});
    }
    const double first_gain = descend_once(a, slope, row);
    for (int pass = 1; pass < kMostPasses && descend_once(a, slope, row) > kEnough * first_gain;)
      ++pass;
  });
}

double unknown_cell_weight(const TensorOperator& x, double fit, double model_squares) {
  // As if unknown cells were expected to be within ten times the size of the known.
  constexpr double kMostWeight = 0.01;
  const auto known = static_cast<double>(x.entries());
  const double known_per_unknown =
      known / std::max(dense_bytes(x.shape()) / sizeof(double) - known, 1.0);
  const double lost = std::pow(1 - std::max(fit, 0.0), 2);
  // A least-squares model has the squares 1 - lost in the known cells.
  const double growth = (model_squares - (1 - lost)) * known_per_unknown;
  // Together the unknown cells must not outweigh the known, however many they are.
  return kMostWeight * lost * std::clamp(growth - 1, 0.0, 1.0) * std::min(known_per_unknown, 1.0);
}

double fit_observed_rows(const ObservedKernel& x, const RowProblem& problem, Matrix& factor,
                         Index first) {
  constexpr Count kMostCells = Count{1} << 22U;
  const Count rank = factor.columns();
  const Count block = std::max<Count>(1, kMostCells / ((rank + 1) * (rank + 1)));
  std::vector errors(factor.rows(), 0.0);
  for (Index count = 0; first < factor.rows(); first += count) {
    count = static_cast<Index>(std::min(block, factor.rows() - first));
    const Matrix equations =
        x.normal_equations({problem.mode, first, count}, rank, problem.design, problem.scale);
    const Count parts = part_count(count, 64);
    for_each_part(parts, [&](Count part) {
      Matrix lower(rank + 1, rank);
      Matrix weighted(rank + 1, rank + 1);
      const Range range = piece(count, part, parts);
      for (Count i = range.begin; i < range.end; ++i) {
        std::ranges::copy(equations.row(i), weighted.values().begin());
        for (Count r = 0; r < rank && problem.unknown_weight > 0; ++r) {
          scale(weighted.row(r).first(rank), 1 - problem.unknown_weight);
          add_scaled(weighted.row(r).first(rank), problem.unknown_weight,
                     problem.whole_gram.row(r));
        }
        const auto row = factor.row(first + i);
        problem.is_nonnegative ? descend_nonnegative(weighted, weighted.row(rank), row)
                               : solve_row(weighted, row, lower);
        errors[first + i] = squared_error({equations.row(i).data(), rank + 1, rank + 1}, row);
      }
    });
  }
  return std::accumulate(errors.begin(), errors.end(), 0.0);
}

}  // namespace cubesvd
