#pragma once

#include "cubesvd/analysis/ranking.hpp"
#include "cubesvd/data/vocabulary.hpp"
#include "reports/json.hpp"

// Scored indices of one mode, in their labels.
namespace cubesvd {

enum class Scores { hidden, numbers, percentages };

[[nodiscard]] Json loadings_json(const Vocabulary& labels, const Ranking& ranking);
/// "sea (0.71), ship (0.40)"
[[nodiscard]] std::string loadings_text(const Vocabulary& labels, const Ranking& ranking,
                                        Scores scores = Scores::numbers);
[[nodiscard]] std::string loadings_chart(const Vocabulary& labels, const Ranking& ranking,
                                         Scores scores);

/// How a model's loadings read.
[[nodiscard]] inline Scores scores_of(const Model& model) {
  return model.counts_events() ? Scores::percentages : Scores::numbers;
}

/// Whether a component has one loading for all labels of a mode, as an offset of another mode has.
[[nodiscard]] bool is_flat(const Matrix& factor, Count component);

/// "weight 12.5", or "31% of the events"
[[nodiscard]] std::string weight_text(const Model& model, Count component);
[[nodiscard]] double share_of_events(const Model& model, Count component);

}  // namespace cubesvd
