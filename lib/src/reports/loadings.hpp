#pragma once

#include "cubesvd/analysis/ranking.hpp"
#include "cubesvd/data/vocabulary.hpp"
#include "reports/json.hpp"

// Scored indices of one mode, in their labels.
namespace cubesvd {

[[nodiscard]] Json loadings_json(const Vocabulary& labels, const Ranking& ranking);
/// "sea (0.71), ship (0.40)", or without the scores.
[[nodiscard]] std::string loadings_text(const Vocabulary& labels, const Ranking& ranking,
                                        bool with_scores = true);
[[nodiscard]] std::string loadings_chart(const Vocabulary& labels, const Ranking& ranking,
                                         double width);

}  // namespace cubesvd
