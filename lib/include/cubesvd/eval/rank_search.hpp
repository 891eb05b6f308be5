#pragma once

#include "cubesvd/eval/split.hpp"

namespace cubesvd {

struct RankTrial {
  Shape ranks;
  /// The mean of F1 at 1 to 5, on the validation posts.
  double score = 0;
};

struct RankChoice {
  Shape ranks;
  std::vector<RankTrial> trials;
};

/// Chooses ranks of up to 64 on a split of `train`: equal ones first, then mode by mode while
/// that helps. All are truncations of one HO-SVD.
/// @throws InvalidArgument unless the method is one that `truncates_hosvd`.
[[nodiscard]] RankChoice search_ranks(const Dataset& train, const RecommenderOptions& options,
                                      SplitKind validation, const Context& context = {});

}  // namespace cubesvd
