#pragma once

#include "decomp/completion/trials.hpp"

// The special case in which all known cells are equal. The ridge is scaled by the spread of the
// values, which is then 0, and without a ridge the components beyond the first grow without bound
// in the unknown cells.
namespace cubesvd {

/// The value of all known cells, if they are equal up to rounding error.
[[nodiscard]] std::optional<double> common_value(const TensorOperator& x, const Context& context);

/// The model that has `value` in every cell. Components beyond the first have no weight.
[[nodiscard]] Result<Decomposition> constant_model(const Shape& shape, const ModelKind& kind,
                                                   double value, double norm,
                                                   const DecomposeOptions& options);

}  // namespace cubesvd
