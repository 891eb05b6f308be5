#pragma once

#include "cubesvd/base/report.hpp"
#include "cubesvd/decomp/decomposition.hpp"
#include "cubesvd/decomp/stopping.hpp"
#include "cubesvd/tensor/tensor_operator.hpp"

namespace cubesvd {

struct CpOptions {
  /// The number of components. It may be above the size of a mode.
  Index rank = 1;
  bool nonnegative = false;
  /// How many random starts to try, of which the best is kept. If not given, 5 for up to 100,000
  /// entries and 1 for more.
  std::optional<int> restarts;
  Stopping stopping;
  std::uint64_t seed = kDefaultSeed;
};

/// PARAFAC by alternating least squares. The model is `normalized`, and no sweep lowers its fit.
/// A partial tensor is fitted on its known cells, with a ridge that `decompose` also lets you set.
/// @throws InvalidArgument if an option is out of range.
/// @throws LimitExceeded, before it allocates, if the job is over the memory budget.
[[nodiscard]] Result<Decomposition> cp(const TensorOperator& x, const CpOptions& options,
                                       const Context& context = {});

/// Like `cp`, but warm-started from the given factors, which set the rank. There are no restarts.
/// @throws InvalidArgument unless each factor has a row per index, and all have equally many
/// columns.
[[nodiscard]] Result<Decomposition> refine_cp(const TensorOperator& x, std::vector<Matrix> start,
                                              const CpOptions& options = {},
                                              const Context& context = {});

}  // namespace cubesvd
