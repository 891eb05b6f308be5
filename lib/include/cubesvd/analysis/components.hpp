#pragma once

#include "cubesvd/analysis/ranking.hpp"
#include "cubesvd/linalg/matrix.hpp"

namespace cubesvd {

/// The rows that weigh most in one column of a factor, by magnitude, with their signed weights.
/// Weights that are only rounding error are left out.
/// @throws InvalidArgument if there is no such column.
[[nodiscard]] Ranking top_loadings(const Matrix& factor, Count component, Count count);

/// The rows that are most typical of one component of a Poisson model, with their shares. These
/// rows add most to the component's Kullback-Leibler divergence from the mixture of all components.
[[nodiscard]] Ranking distinctive_loadings(const Matrix& shares, std::span<const double> weights,
                                           Count component, Count count);

}  // namespace cubesvd
