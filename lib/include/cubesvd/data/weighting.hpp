#pragma once

#include "cubesvd/base/context.hpp"
#include "cubesvd/base/report.hpp"
#include "cubesvd/data/dataset.hpp"

namespace cubesvd {

/// Applies `weight` to every value, and records it in the schema.
/// @throws InvalidArgument if `data` is weighted or standardised already.
[[nodiscard]] Result<Dataset> weighted(Dataset data, Weight weight, const Context& context = {});

/// Gives each slice of `mode` the mean 0 and the variance 1. A constant slice becomes 0. Unless
/// `data` is partial its absent cells count too, so the result is dense.
/// @throws InvalidArgument if `data` is standardised already.
/// @throws LimitExceeded if the dense result is over the memory budget.
[[nodiscard]] Result<Dataset> standardized(Dataset data, const ModeRef& mode,
                                           const Context& context = {});

}  // namespace cubesvd
