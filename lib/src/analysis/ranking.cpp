#include "analysis/best_of.hpp"

namespace cubesvd {

Ranking top_scores(std::span<const double> scores, Count count) {
  BestOf best(count);
  for (Index i = 0; i < scores.size(); ++i) best.offer({i, scores[i]});
  return std::move(best).ranking();
}

}  // namespace cubesvd
