#pragma once

#include <vector>

#include "cubesvd/recommend/taggings.hpp"
#include "recommend/auto/features.hpp"

namespace cubesvd {

/// Candidates with their answers, one row each.
struct Examples {
  Buffer<Features> features;
  /// 1 if the post has the tag, and else 0.
  std::vector<float> labels;
  std::vector<float> weights;
};

struct ExampleSets {
  Examples training;
  /// From other users, to tell when more trees stop helping.
  Examples validation;
};

/// Hides posts of the training data, and finds the candidates for each from what is left. No
/// feature of a post is ever computed from that post or from its user's later ones.
[[nodiscard]] ExampleSets make_examples(const Taggings& taggings, const FeatureMask& mask,
                                        std::uint64_t seed, const Context& context);

}  // namespace cubesvd
