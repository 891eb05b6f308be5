#pragma once

#include "recommend/scorer.hpp"

// Each method's functions, which the table in recommender.cpp ties together.
namespace cubesvd {

using ScorerPointer = std::unique_ptr<const Scorer>;

ScorerPointer popular_scorer(const RecommenderState& state);
ScorerPointer mix_scorer(const RecommenderState& state);
ScorerPointer recency_scorer(const RecommenderState& state);
ScorerPointer folkrank_scorer(const RecommenderState& state);
ScorerPointer penalty_reward_scorer(const RecommenderState& state);

/// Scores by the model's value in the cell.
ScorerPointer cell_scorer(const RecommenderState& state);
ScorerPointer svd_scorer(const RecommenderState& state);

Parts learn_pitf(const Taggings& taggings, const RecommenderOptions& options,
                 const Context& context);
Parts extend_pitf(const Parts& parts, const Taggings& taggings, const Context& context);
ScorerPointer pitf_scorer(const RecommenderState& state);

Parts learn_ranker(const Taggings& taggings, const RecommenderOptions& options,
                   const Context& context);
ScorerPointer ranker_scorer(const RecommenderState& state);

}  // namespace cubesvd
