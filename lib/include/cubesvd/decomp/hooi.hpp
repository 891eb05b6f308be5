#pragma once

#include "cubesvd/decomp/hosvd.hpp"
#include "cubesvd/decomp/stopping.hpp"

namespace cubesvd {

struct HooiOptions {
  /// The HO-SVD to start from, which sets the ranks.
  HosvdOptions start;
  Stopping stopping;
};

/// Tucker-ALS, or higher-order orthogonal iteration. No sweep lowers the fit. The factors are
/// orthonormal, with the largest entry of each column positive, and the core is all-orthogonal.
/// A partial tensor is fitted on its known cells, with a ridge that `decompose` also lets you set.
/// It throws what `hosvd` throws.
[[nodiscard]] Result<Decomposition> hooi(const TensorOperator& x, const HooiOptions& options = {},
                                         const Context& context = {});

/// Like `hooi`, but warm-started from the given factors, which need not be orthonormal.
/// @throws InvalidArgument unless each factor has a row per index, and no more columns than rows.
[[nodiscard]] Result<Decomposition> refine_tucker(const TensorOperator& x,
                                                  std::vector<Matrix> start,
                                                  const Stopping& stopping = {},
                                                  const Context& context = {},
                                                  std::uint64_t seed = kDefaultSeed);

}  // namespace cubesvd
