#pragma once

#include <cmath>

#include "cubesvd/decomp/decomposition.hpp"
#include "cubesvd/tensor/tensor_operator.hpp"

namespace cubesvd {

/// Counts whose deviance per event from their mean is below this are all equal, but for rounding.
inline constexpr double kLeastDeviance = 1e-9;

/// A share is kept above this, from where an update can still raise it, and no product is
/// subnormal.
inline constexpr double kLeastShare = 1e-20;

/// How much less likely `count` is under this mean than under the best one, as a logarithm.
inline double half_deviance(double count, double mean) {
  return mean - count +
         (count > 0 ? count * (std::log(count) - std::log(std::max(mean, 1e-300))) : 0);
}

/// Gives each cell `factor` times the events that a Poisson model expects in it. A little of the
/// model of independent modes keeps that above 0 in cells that were never seen. It borrows `model`.
[[nodiscard]] CellMap smoothed_rates(const Decomposition& model, double factor);

/// @throws DataError unless no value is negative, and some are not 0.
void require_counts(const TensorOperator& x, const Context& context);

}  // namespace cubesvd
