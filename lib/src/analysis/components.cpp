#include "cubesvd/analysis/components.hpp"

#include <cmath>
#include <numeric>

#include "analysis/best_of.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/linalg/vector.hpp"

namespace cubesvd {

Ranking top_loadings(const Matrix& factor, Count component, Count count) {
  constexpr double kRoundingError = 1e-9;
  if (component >= factor.columns()) throw InvalidArgument("the model has no such component");
  BestOf best(count);
  for (Index i = 0; i < factor.rows(); ++i) best.offer({i, std::abs(factor(i, component))});
  Ranking top = std::move(best).ranking();
  std::erase_if(top, [](const Scored& row) { return row.score < kRoundingError; });
  for (Scored& row : top) row.score = factor(row.index, component);
  return top;
}

Ranking distinctive_loadings(const Matrix& shares, std::span<const double> weights, Count component,
                             Count count) {
  const double events = std::reduce(weights.begin(), weights.end());
  BestOf best(count);
  for (Index i = 0; i < shares.rows(); ++i) {
    const double share = shares(i, component);
    const double overall = dot(shares.row(i), weights) / events;
    if (share > overall) best.offer({i, share * std::log(share / overall)});
  }
  Ranking top = std::move(best).ranking();
  for (Scored& row : top) row.score = shares(row.index, component);
  return top;
}

}  // namespace cubesvd
