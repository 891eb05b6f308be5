#pragma once

#include "cubesvd/base/report.hpp"
#include "cubesvd/decomp/stopping.hpp"
#include "cubesvd/tensor/tensor_operator.hpp"

namespace cubesvd {

/// ‖X‖, or 1 if X is zero.
/// @throws DataError if it is not finite.
[[nodiscard]] double scale_of(const TensorOperator& x);

/// The fit of a model whose squared error is this share of ‖X‖².
[[nodiscard]] double fit_for_loss(double loss);

/// @throws InvalidArgument if a value is out of range.
void require_valid(const Stopping& stopping);

/// Does one sweep, and returns the new fit.
using Sweep = std::function<double()>;

/// The default tolerance. It is tighter for smaller data, whose sweeps are cheap.
[[nodiscard]] double usual_tolerance(const TensorOperator& x);

/// Calls `sweep` until `stopping` says to end, and not before `least_sweeps`.
[[nodiscard]] Report run_sweeps(const TensorOperator& x, const Stopping& stopping,
                                std::string_view title, const Sweep& sweep, const Context& context,
                                int least_sweeps = 2);

}  // namespace cubesvd
