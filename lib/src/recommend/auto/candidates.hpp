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

/// A rough chance that the post has the tag. It picks the candidates, and the trees start from
/// it, so that it is the whole ranker when there is too little data to learn from.
[[nodiscard]] double prior_of(const Features& f);

/// The `wanted` most promising tags that are allowed for a query, by `Feature::prior`, with their
/// features. `query.given` must be sorted.
[[nodiscard]] std::vector<Candidate> find_candidates(const Profiles& profiles,
                                                     const FeatureMask& mask, const Query& query,
                                                     Count wanted);

}  // namespace cubesvd
