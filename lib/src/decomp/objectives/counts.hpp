#pragma once

#include <cmath>

#include "cubesvd/decomp/decomposition.hpp"
#include "cubesvd/tensor/tensor_operator.hpp"

namespace cubesvd {

/// If the deviance from the mean is below this per event, the counts are equal up to rounding
/// error.
inline constexpr double kLeastDeviance = 1e-9;

/// The floor under a factor's entries. A multiplicative update can still raise an entry from here,
/// and products of entries do not become subnormal.
inline constexpr double kLeastShare = 1e-20;

/// Half the Poisson deviance: the log-likelihood of `count` under a mean equal to `count`, less its
/// log-likelihood under `mean`.
inline double half_deviance(double count, double mean) {
  return mean - count +
         (count > 0 ? count * (std::log(count) - std::log(std::max(mean, 1e-300))) : 0);
}

/// A map from a cell to `multiplier` times the events that a Poisson model expects there. The model
/// is mixed with a little of the independence model (the product of the marginals), so that a cell
/// that was never seen has a rate above 0. The map borrows `model`.
[[nodiscard]] CellMap smoothed_rates(const Decomposition& model, double multiplier);

/// @throws DataError if a value is negative, or the values' sum is 0 or not finite.
void require_counts(const TensorOperator& x, const Context& context);

}  // namespace cubesvd
