#pragma once

#include "cubesvd/base/report.hpp"
#include "cubesvd/eval/scorecard.hpp"
#include "cubesvd/eval/split.hpp"

namespace cubesvd {

struct RankChoice {
  Shape ranks;
  std::vector<RankTrial> trials;
};

/// Chooses ranks of up to 64 on a split of `train`. For a method that scores by the HO-SVD, all are
/// truncations of one: equal ranks first, then mode by mode while that helps. Any other is trained
/// at each power of two.
/// @throws InvalidArgument if the method has no rank.
[[nodiscard]] RankChoice search_ranks(const Dataset& train, const RecommenderOptions& options,
                                      SplitKind validation, const Context& context = {});

/// Runs the search if `options` ask for one, and puts its result in their place.
/// @param validation the split, unless `options` name one.
[[nodiscard]] Result<std::vector<RankTrial>> settle_ranks(const Dataset& train,
                                                          RecommenderOptions& options,
                                                          SplitKind validation,
                                                          const Context& context = {});

}  // namespace cubesvd
