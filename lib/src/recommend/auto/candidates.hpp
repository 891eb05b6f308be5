#pragma once

#include <vector>

#include "cubesvd/recommend/recommender.hpp"
#include "recommend/auto/features.hpp"
#include "recommend/auto/profiles.hpp"

namespace cubesvd {

struct Candidate {
  Index tag = 0;
  Features features;
};

/// The `wanted` most promising tags for a query, by `Feature::prior`, with their features.
/// `query.given` must be sorted.
[[nodiscard]] std::vector<Candidate> find_candidates(const Profiles& profiles,
                                                     const FeatureMask& mask, const Query& query,
                                                     Count wanted);

}  // namespace cubesvd
