#pragma once

#include "recommend/scorer.hpp"

// Each method's functions, which the table in recipes.cpp ties together.
namespace cubesvd {

using ScorerPointer = std::unique_ptr<const Scorer>;

/// A row of that table.
struct Recipe {
  MethodInfo info;
  ScorerPointer (*make_scorer)(const RecommenderState&);
  /// The decomposition method whose factors it scores by, if any.
  std::string_view decomposition;
  Parts (*learn)(const Taggings&, const RecommenderOptions&, const Context&) = nullptr;
  /// For the parts that `tables` names, which have a row per user, item and tag.
  Parts (*extend)(const Parts&, const Taggings&, const Context&) = nullptr;
  std::array<std::string_view, 3> tables;
};

/// @throws InvalidArgument, with the names, if this is not one.
[[nodiscard]] const Recipe& recipe_for(std::string_view name);

ScorerPointer popular_scorer(const RecommenderState& state);
ScorerPointer mix_scorer(const RecommenderState& state);
ScorerPointer recency_scorer(const RecommenderState& state);
ScorerPointer folkrank_scorer(const RecommenderState& state);
ScorerPointer penalty_reward_scorer(const RecommenderState& state);

/// Scores by the model's value in the cell.
ScorerPointer cell_scorer(const RecommenderState& state);
ScorerPointer svd_scorer(const RecommenderState& state);

inline constexpr std::array<std::string_view, 3> kPitfTables{"pitf_users", "pitf_items",
                                                             "pitf_tags"};
Parts learn_pitf(const Taggings& taggings, const RecommenderOptions& options,
                 const Context& context);
Parts extend_pitf(const Parts& parts, const Taggings& taggings, const Context& context);
ScorerPointer pitf_scorer(const RecommenderState& state);

Parts learn_ranker(const Taggings& taggings, const RecommenderOptions& options,
                   const Context& context);
ScorerPointer ranker_scorer(const RecommenderState& state);

}  // namespace cubesvd
