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

// Gaussian elimination of the symmetric system [A + ridge I | b] into `upper`, where b is the last
// row of `a`. Returns false if A is nearly singular and there is no ridge.
bool eliminate(MatrixView a, double ridge, Matrix& upper) {
  const Count rank = upper.rows();
  for (Count i = 0; i < rank; ++i) {
    std::copy_n(a.data + i * a.columns, rank, upper.row(i).begin());
    upper(i, rank) = a.data[rank * a.columns + i];
  }
  for (Count k = 0; k < rank; ++k) {
    if (ridge == 0 && upper(k, k) <= kLeastPivot * a.data[k * a.columns + k]) return false;
    upper(k, k) = std::max(upper(k, k), 0.0) + ridge;
    const double inverse = 1 / upper(k, k);
    for (Count i = k + 1; i < rank; ++i)
      add_scaled(upper.row(i).subspan(i), -upper(k, i) * inverse, upper.row(k).subspan(i));
  }
  return true;
}

// Solves A u = b. A is singular if a slice has fewer known cells than the rank, and a tiny ridge
// then picks the minimum-norm solution.
void solve_row(MatrixView a, std::span<double> row, Matrix& upper) {
  const Count rank = row.size();
  double trace = 0;
  for (Count i = 0; i < rank; ++i) trace += a.data[i * a.columns + i];
  bool is_solvable = false;
  with_widest_simd(
      [&] { is_solvable = eliminate(a, 0, upper) || eliminate(a, kLeastPivot * trace, upper); });
  for (Count i = rank; i-- > 0;) {
    const double known = dot(row.subspan(i + 1), upper.row(i).subspan(i + 1, rank - i - 1));
    row[i] = is_solvable ? (upper(i, rank) - known) / upper(i, i) : 0;
  }
}

// One pass over the coordinates, which returns the fall in the loss. `slope` is kept equal to b - A
// u, so the many coordinates that are 0 and stay 0 are skipped at no cost.
double coordinate_descent_pass(MatrixView a, std::span<double> slope, std::span<double> row) {
  // Products of smaller values would be subnormal, which is very slow.
  constexpr double kVanishing = 1e-30;
  double gain = 0;
  for (Count i = 0; i < row.size(); ++i) {
    if (row[i] == 0 && slope[i] <= 0) continue;
    const std::span a_row(a.data + i * a.columns, row.size());
    const double best = a_row[i] > 0 ? row[i] + slope[i] / a_row[i] : 0;
    const double step = best > kVanishing ? best - row[i] : -row[i];
    add_scaled(slope, -step, a_row);
    gain += a_row[i] * step * step;
    row[i] += step;
  }
  return gain;
}

// u A uᵀ - 2 u·b + Σ x², where the last row of `a` holds b and then Σ x².
double squared_error(MatrixView a, std::span<const double> row) {
  const double* b = a.data + row.size() * a.columns;
  double error = b[row.size()];
  for (Count i = 0; i < row.size(); ++i)
    error += row[i] * (dot({a.data + i * a.columns, row.size()}, row) - 2 * b[i]);
  return error;
}

// The penalty, laid out as a slice's normal equations are.
Matrix prior_equations(const RowProblem& problem, Count rank) {
  Matrix prior(rank + 1, rank + 1);
  for (Count r = 0; r < problem.penalty.rows(); ++r) {
    std::ranges::copy(problem.penalty.row(r), prior.row(r).begin());
    prior(rank, r) = dot(problem.penalty.row(r), problem.centre);
  }
  return prior;
}

// Writes to `data` the normal equations for the value less its explained part. `equations` are for
// a design of `width` items, whose last is the explained part if `width` is above the rank.
void subtract_explained_part(std::span<const double> equations, Count width, Matrix& data) {
  const Count rank = data.rows() - 1;
  if (width == rank) {
    std::ranges::copy(equations, data.values().begin());
    return;
  }
  const auto row = [&](Count r) { return equations.subspan(r * (width + 1), width + 1); };
  for (Count r = 0; r < rank; ++r) {
    std::ranges::copy(row(r).first(rank), data.row(r).begin());
    data(rank, r) = data(r, rank) = row(width)[r] - row(rank)[r];
  }
  data(rank, rank) = row(width)[width] - 2 * row(width)[rank] + row(rank)[rank];
}

}  // namespace

void descend_nonnegative(MatrixView a, std::span<const double> b, std::span<double> row) {
  constexpr int kMostPasses = 10;
  constexpr double kLeastShareOfFirstGain = 1e-2;

  std::vector slope(b.begin(), b.begin() + std::ssize(row));

  with_widest_simd([&] {
    for (Count i = 0; i < row.size(); ++i) {
      if (row[i] != 0) add_scaled(slope, -row[i], {a.data + i * a.columns, row.size()});
    }
    const double first_gain = coordinate_descent_pass(a, slope, row);
    for (int pass = 1; pass < kMostPasses; ++pass) {
      const double gain = coordinate_descent_pass(a, slope, row);
      if (!(gain > kLeastShareOfFirstGain * first_gain)) break;
    }
  });
}

double fit_observed_rows(const ObservedKernel& x, const RowProblem& problem, Matrix& factor,
                         Index first) {
  // The rows are solved in blocks, whose normal equations hold at most this many numbers.
  constexpr Count kMostCells = Count{1} << 22U;
  const Count rank = factor.columns();
  const Count width = rank + (problem.has_explained_part ? 1 : 0);
  const Count block = std::max<Count>(1, kMostCells / ((width + 1) * (width + 1)));
  const Matrix prior = prior_equations(problem, rank);
  std::vector errors(factor.rows(), 0.0);
  for (Index count = 0; first < factor.rows(); first += count) {
    count = static_cast<Index>(std::min(block, factor.rows() - first));
    const Matrix equations =
        x.normal_equations({problem.mode, first, count}, width, problem.design, problem.scale);
    const Count parts = part_count(count, 64);
    for_each_part(parts, [&](Count part) {
      Matrix upper(rank, rank + 1);
      Matrix data(rank + 1, rank + 1);
      Matrix penalized(rank + 1, rank + 1);
      const Range range = piece(count, part, parts);
      for (Count i = range.begin; i < range.end; ++i) {
        subtract_explained_part(equations.row(i), width, data);
        std::ranges::transform(data.values(), prior.values(), penalized.values().begin(),
                               std::plus{});
        const auto row = factor.row(first + i);
        if (problem.is_nonnegative) {
          descend_nonnegative(penalized, penalized.row(rank), row);
        } else {
          solve_row(penalized, row, upper);
        }
        errors[first + i] = squared_error(data, row);
      }
    });
  }
  return std::accumulate(errors.begin(), errors.end(), 0.0);
}

}  // namespace cubesvd
