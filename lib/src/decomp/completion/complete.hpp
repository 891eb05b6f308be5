#pragma once

#include "cubesvd/decomp/decompose.hpp"
#include "decomp/methods/rank_curve.hpp"

namespace cubesvd {

/// Tensor completion: fits the known cells of a partial tensor so as to predict the others.
/// Cross-validation chooses what `options` leave open: the ridge, and the rank together with
/// whether labels get offsets. The offsets become further components. The report's measures hold
/// the ridge and the held-out errors.
/// @param start factors for a warm start. If a ridge is given too, nothing is held out.
[[nodiscard]] Result<Decomposition> complete(const TensorOperator& x, Form form,
                                             const DecomposeOptions& options,
                                             const Context& context,
                                             std::vector<Matrix> start = {});

/// The baseline model, which has an offset per label and no other component.
[[nodiscard]] Result<Decomposition> complete_by_offsets(const TensorOperator& x, std::uint64_t seed,
                                                        const Context& context);

/// The error of each rank on held-out entries, for a tensor that has a value in most cells.
[[nodiscard]] RankCurve rank_by_completion(const TensorOperator& x, Form form,
                                           const DecomposeOptions& options, const Context& context);

}  // namespace cubesvd
