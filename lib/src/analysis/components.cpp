#include "cubesvd/analysis/components.hpp"

#include <cmath>

#include "analysis/best_of.hpp"
#include "cubesvd/base/error.hpp"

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

}  // namespace cubesvd
