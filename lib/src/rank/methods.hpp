#pragma once

#include "cubesvd/base/options.hpp"
#include "rank/scorer.hpp"

namespace cubesvd {

using ScorerPointer = std::unique_ptr<const Scorer>;

/// A row of the table of methods that rank.
struct RankingMethodRow {
  MethodInfo info;
  /// The only task that it serves. Nothing if it serves both.
  std::optional<Task> task;
  /// It is null for `auto`, whose scorer is a Ranker.
  ScorerPointer (*make_scorer)(const RankingSetup&) = nullptr;
  /// The decomposition method whose factors it scores by, if any.
  std::string_view decomposition;
  /// Adds the parts that it needs, if any.
  void (*learn)(const LearningSetup&, Learned&) = nullptr;
  /// Whether it lists the answers that the data holds already.
  bool repeats_known = false;
};

/// @throws InvalidArgument, with the names, if this is not one.
[[nodiscard]] const RankingMethodRow& ranking_method(std::string_view name);

/// For a mode that was not trained for, and for a question that the trees cannot help with.
[[nodiscard]] const Scorer& counting_scorer();

/// The query's label in `mode`, unless a write has added it since `shape` was trained on.
[[nodiscard]] inline std::optional<Index> trained_label(const Query& query, Mode mode,
                                                        const Shape& shape) {
  const std::optional<Index> label = query.labels[mode];
  return label && *label < shape[mode] ? label : std::nullopt;
}

// The baselines, each in its file in rank/baselines.
ScorerPointer popular_scorer(const RankingSetup& setup);
ScorerPointer mix_scorer(const RankingSetup& setup);
ScorerPointer recency_scorer(const RankingSetup& setup);
ScorerPointer repeat_scorer(const RankingSetup& setup);
ScorerPointer count_scorer(const RankingSetup& setup);
void learn_mode_to_count(const LearningSetup& setup, Learned& learned);
ScorerPointer knn_scorer(const RankingSetup& setup);
ScorerPointer folkrank_scorer(const RankingSetup& setup);
ScorerPointer penalty_reward_scorer(const RankingSetup& setup);
ScorerPointer cell_scorer(const RankingSetup& setup);
ScorerPointer svd_scorer(const RankingSetup& setup);
ScorerPointer softmax_cp_scorer(const RankingSetup& setup);
ScorerPointer pitf_scorer(const RankingSetup& setup);
void learn_pitf(const LearningSetup& setup, Learned& learned);

}  // namespace cubesvd
