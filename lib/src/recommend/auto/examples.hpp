#pragma once

#include "cubesvd/recommend/taggings.hpp"
#include "recommend/auto/features.hpp"
#include "recommend/learning/examples.hpp"

namespace cubesvd {

/// Hides posts of the training data, and finds the candidates for each from what is left. No
/// feature of a post is ever computed from that post or from its user's later ones.
[[nodiscard]] ExampleSets make_examples(const Taggings& taggings, const FeatureMask& mask,
                                        std::uint64_t seed, const Context& context);

}  // namespace cubesvd
