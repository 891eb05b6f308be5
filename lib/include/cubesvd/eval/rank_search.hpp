#pragma once

#include "cubesvd/base/report.hpp"
#include "cubesvd/eval/scorecard.hpp"
#include "cubesvd/eval/split.hpp"

namespace cubesvd {

struct RankChoice {
  Shape ranks;
  std::vector<RankTrial> trials;
};

/// Chooses ranks of up to 64 on a validation split of `train`. A method that scores by the HO-SVD
/// is tried on truncations of a single HO-SVD: first with equal ranks, and then mode by mode while
/// that helps. Any other method is trained at each power of two.
/// @throws InvalidArgument if the method has no rank.
[[nodiscard]] RankChoice search_ranks(const Dataset& train, const RecommenderOptions& options,
                                      SplitKind validation, const Context& context = {});

/// Runs the rank search if `options` ask for one, and stores the chosen ranks in `options`.
/// @param validation the kind of split to use, unless `options` name one.
[[nodiscard]] Result<std::vector<RankTrial>> settle_ranks(const Dataset& train,
                                                          RecommenderOptions& options,
                                                          SplitKind validation,
                                                          const Context& context = {});

}  // namespace cubesvd
