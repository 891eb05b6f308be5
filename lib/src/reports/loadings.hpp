#pragma once

#include "cubesvd/analysis/ranking.hpp"
#include "cubesvd/data/vocabulary.hpp"
#include "reports/json.hpp"

// Formats a ranking of one mode's indices, with their labels and scores.
namespace cubesvd {

enum class Scores { hidden, numbers, percentages };

[[nodiscard]] Json loadings_json(const Vocabulary& labels, const Ranking& ranking);
/// "sea (0.71), ship (0.40)"
[[nodiscard]] std::string loadings_text(const Vocabulary& labels, const Ranking& ranking,
                                        Scores scores = Scores::numbers);
[[nodiscard]] std::string loadings_chart(const Vocabulary& labels, const Ranking& ranking,
                                         Scores scores);

/// How to show a model's loadings: as percentages if they are shares of events.
[[nodiscard]] inline Scores scores_of(const Model& model) {
  return model.counts_events() ? Scores::percentages : Scores::numbers;
}

/// Whether all labels of a long mode have the same loading in a component. This happens when the
/// component is an offset for another mode.
[[nodiscard]] bool is_flat(const Matrix& factor, Count component);

/// "weight 12.5", or "31% of the events"
[[nodiscard]] std::string weight_text(const Model& model, Count component);
[[nodiscard]] double share_of_events(const Model& model, Count component);

}  // namespace cubesvd
