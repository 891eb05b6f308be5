#pragma once

#include "cubesvd/decomp/decompose.hpp"
#include "decomp/methods/rank_curve.hpp"

namespace cubesvd {

/// Fits the known cells of a partial tensor, so as to foretell the others. What `options` leave
/// open is chosen on held-out known cells: the ridge, and the rank together with offsets per label.
/// The offsets become further components. The report's measures have the ridge and the held-out
/// errors.
/// @param start factors to go on from. With these and a ridge, nothing is held out.
[[nodiscard]] Result<Decomposition> complete(const TensorOperator& x, Form form,
                                             const DecomposeOptions& options,
                                             const Context& context,
                                             std::vector<Matrix> start = {});

/// The baseline of an offset per label, and nothing else.
[[nodiscard]] Result<Decomposition> complete_by_offsets(const TensorOperator& x, std::uint64_t seed,
                                                        const Context& context);

/// How well each rank fills in hidden entries of a tensor that has a value in most cells.
[[nodiscard]] RankCurve rank_by_completion(const TensorOperator& x, Form form,
                                           const DecomposeOptions& options, const Context& context);

}  // namespace cubesvd
