#pragma once

#include "cubesvd/decomp/decompose.hpp"

namespace cubesvd {

/// Fits a tensor without unknown cells, at the rank that does best on a held-out tenth of it.
[[nodiscard]] Result<Decomposition> fit_at_best_rank(const TensorOperator& x, const Method& method,
                                                     DecomposeOptions options,
                                                     const Context& context);

}  // namespace cubesvd
