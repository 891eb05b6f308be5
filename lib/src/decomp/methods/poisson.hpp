#pragma once

#include "cubesvd/decomp/decompose.hpp"

namespace cubesvd {

/// Non-negative CP under the Poisson likelihood, by the multiplicative updates of Chi and Kolda's
/// CP-APR (2012). No sweep lowers the likelihood. Each factor column sums to 1.
/// @throws DataError if a value is negative, or all are 0.
[[nodiscard]] Result<Decomposition> fit_poisson(const TensorOperator& x,
                                                const DecomposeOptions& options,
                                                const Context& context,
                                                std::vector<Matrix>&& start);

}  // namespace cubesvd
