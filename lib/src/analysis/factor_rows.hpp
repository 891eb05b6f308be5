#pragma once

#include <span>
#include <vector>

#include "cubesvd/base/error.hpp"
#include "cubesvd/linalg/matrix.hpp"
#include "cubesvd/linalg/vector.hpp"

namespace cubesvd {

/// Whether a row of a factor with unit columns is no larger than the solver's error. Such rows
/// belong to labels that share nothing with the leading components, and their direction is noise.
[[nodiscard]] inline bool is_negligible(std::span<const double> row) {
  constexpr double kSolverError = 1e-9;
  return dot(row, row) < kSolverError * kSolverError;
}

/// @throws InvalidArgument if an index is outside the factor.
[[nodiscard]] inline std::vector<double> sum_of_rows(const Matrix& factor,
                                                     std::span<const Index> indices) {
  std::vector sum(factor.columns(), 0.0);
  for (const Index index : indices) {
    if (index >= factor.rows()) throw InvalidArgument("the index is outside the model");
    add_scaled(sum, 1, factor.row(index));
  }
  return sum;
}

}  // namespace cubesvd
