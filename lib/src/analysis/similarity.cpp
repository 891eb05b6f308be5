#include "cubesvd/analysis/similarity.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/best_of.hpp"
#include "analysis/factor_rows.hpp"

namespace cubesvd {
namespace {

// The rows whose cosine with `point` is highest, each first multiplied by `weights`.
Ranking nearest_rows(const Matrix& factor, std::vector<double> weights,
                     std::span<const double> point, Count count) {
  const double point_length = norm(point);
  if (point_length == 0) return {};
  scale(weights, 1 / norm(weights));
  BestOf best(count);
  std::vector<double> weighted(factor.columns());
  for (Index i = 0; i < factor.rows(); ++i) {
    std::ranges::transform(factor.row(i), weights, weighted.begin(), std::multiplies{});
    if (is_negligible(weighted)) continue;
    best.offer({i, std::clamp(dot(weighted, point) / point_length / norm(weighted), -1.0, 1.0)});
  }
  return std::move(best).ranking();
}

}  // namespace

bool says_nothing_of(const Decomposition& model, Mode mode, Index index) {
  if (mode >= model.order()) throw InvalidArgument("the mode is outside the model");
  return is_negligible(sum_of_rows(model.factor(mode), {&index, 1}));
}

Ranking similar_indices(const Decomposition& model, Mode mode, Index index, Count count) {
  if (says_nothing_of(model, mode, index)) return {};
  const Matrix& factor = model.factor(mode);
  const std::vector<double>& weights = model.singular_values()[mode];
  std::vector<double> point = sum_of_rows(factor, {&index, 1});

  std::ranges::transform(point, weights, point.begin(), std::multiplies{});
  count = std::min(count, factor.rows());
  Ranking nearest = nearest_rows(factor, weights, point, count + 1);
  std::erase_if(nearest, [&](const Scored& other) { return other.index == index; });
  nearest.resize(std::min(nearest.size(), count));
  return nearest;
}

Ranking rank_indices(const Decomposition& model, Mode mode, const Conditions& conditions,
                     Count count) {
  if (mode >= model.order() || conditions.size() != model.order())
    throw InvalidArgument("each mode needs its conditions");
  std::vector<std::vector<double>> sums(model.order());
  for (Mode other = 0; other < model.order(); ++other) {
    if (other == mode) continue;
    const Matrix& factor = model.factor(other);
    sums[other] = sum_of_rows(factor, conditions[other]);
    for (Count i = 0; conditions[other].empty() && i < factor.rows(); ++i)
      add_scaled(sums[other], 1, factor.row(i));
  }
  const std::vector<double> direction =
      model.direction(mode, std::vector<std::span<const double>>(sums.begin(), sums.end()));
  const Matrix& factor = model.factor(mode);
  BestOf best(count);
  for (Index i = 0; i < factor.rows(); ++i) best.offer({i, dot(factor.row(i), direction)});
  return std::move(best).ranking();
}

}  // namespace cubesvd
