#pragma once

#include "cubesvd/recommend/predictor.hpp"

// What a model does to the state of a recommender or a predictor when its labels change.
namespace cubesvd {

/// As the public ones, from the state alone.
[[nodiscard]] Recommender extend(const RecommenderState& old,
                                 std::shared_ptr<const Taggings> taggings,
                                 std::shared_ptr<const Decomposition> decomposition,
                                 const Context& context);
[[nodiscard]] Predictor extend(const PredictorState& old, PredictorState state,
                               const Context& context);

/// Of the parts that have a row for each of the `size` labels of `mode`, only these rows stay.
void keep_labels(RecommenderState& state, Mode mode, Index size, std::span<const Index> kept);
void keep_labels(PredictorState& state, Mode mode, Index size, std::span<const Index> kept);

}  // namespace cubesvd
