#include "cubesvd/analysis/similarity.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/best_of.hpp"
#include "analysis/factor_rows.hpp"
#include "decomp/forms/factors.hpp"

namespace cubesvd {
namespace {

// The rows whose cosine with `point` is highest, each first multiplied by `weights`.
Ranking nearest_rows(const Matrix& factor, std::vector<double> weights,
                     std::span<const double> point, Count count, const Usage* usage = nullptr) {
  constexpr double kRoundingError = 1e-12;
  const double point_length = norm(point);
  if (point_length == 0) return {};
  scale(weights, 1 / norm(weights));
  BestOf best(count);
  std::vector<double> weighted(factor.columns());
  for (Index i = 0; i < factor.rows(); ++i) {
    const double confidence = usage != nullptr ? usage->confidence(i) : 1;
    // A cosine is at most 1, so the score cannot exceed the confidence.
    if (confidence < best.threshold()) continue;
    std::ranges::transform(factor.row(i), weights, weighted.begin(), std::multiplies{});
    if (is_negligible(weighted)) continue;
    const double cosine = dot(weighted, point) / point_length / norm(weighted);
    const double score =
        std::abs(cosine) < kRoundingError ? 0 : confidence * std::clamp(cosine, -1.0, 1.0);
    best.offer({i, score});
  }
  return std::move(best).ranking();
}

std::vector<double> direction_at(const Decomposition& model, Mode mode,
                                 const std::vector<std::vector<double>>& rows) {
  return model.direction(mode, std::vector<std::span<const double>>(rows.begin(), rows.end()));
}

Ranking highest_rows(const Matrix& factor, std::span<const double> direction, Count count,
                     const Allowed& allowed = {}) {
  BestOf best(count);
  for (Index i = 0; i < factor.rows(); ++i) {
    if (is_allowed(allowed, i)) best.offer({i, dot(factor.row(i), direction)});
  }
  return std::move(best).ranking();
}

}  // namespace

bool says_nothing_of(const Decomposition& model, Mode mode, Index index) {
  if (mode >= model.order()) throw InvalidArgument("the mode is outside the model");
  return is_negligible(sum_of_rows(model.factor(mode), {&index, 1}));
}

Ranking similar_indices(const Decomposition& model, Mode mode, Index index, Count count,
                        const Usage* usage) {
  if (says_nothing_of(model, mode, index)) return {};
  const Matrix& factor = model.factor(mode);
  const std::vector<double>& weights = model.singular_values()[mode];
  std::vector<double> point(weights.size());
  std::ranges::transform(factor.row(index), weights, point.begin(), std::multiplies{});
  count = std::min(count, factor.rows());
  Ranking nearest = nearest_rows(factor, weights, point, count + 1, usage);
  std::erase_if(nearest, [&](const Scored& other) { return other.index == index; });
  nearest.resize(std::min(nearest.size(), count));
  return nearest;
}

Ranking search_indices(const Decomposition& model, Mode from, const Ranking& terms, Mode target,
                       Count count) {
  const Matrix& searched = model.factor(target);
  std::vector point(model.factor(from).columns(), 0.0);
  for (const auto [index, weight] : terms) {
    if (!says_nothing_of(model, from, index))
      add_scaled(point, weight, model.factor(from).row(index));
  }
  if (norm(point) == 0) return {};
  const std::vector<double>& weights = model.singular_values()[target];
  if (from == target) {
    std::ranges::transform(point, weights, point.begin(), std::multiplies{});
    return nearest_rows(searched, weights, point, count);
  }
  const bool is_tophits = model.form() == Form::cp;
  std::vector<std::vector<double>> rows(model.order());
  for (Mode mode = 0; mode < model.order(); ++mode) {
    if (mode == from || mode == target) continue;
    rows[mode] = column_sums(model.factor(mode));
    // TOPHITS leaves this mode out, but the sign of a component may have ended up in it.
    if (is_tophits)
      std::ranges::transform(rows[mode], rows[mode].begin(),
                             [](double sum) { return sum < 0 ? -1 : 1; });
  }
  rows[from] = std::move(point);
  std::vector<double> direction = direction_at(model, target, rows);
  if (is_tophits || model.order() > 2) return highest_rows(searched, direction, count);
  // Latent semantic indexing compares the query Uᵀq with each document's row of VΣ.
  std::ranges::transform(direction, weights, direction.begin(), [](double value, double weight) {
    return weight > 0 ? value / weight : 0;
  });
  return nearest_rows(searched, weights, direction, count);
}

Ranking rank_indices(const Decomposition& model, Mode mode, const Conditions& conditions,
                     Count count, const Allowed& allowed) {
  if (mode >= model.order() || conditions.size() != model.order())
    throw InvalidArgument("each mode needs its conditions");
  std::vector<std::vector<double>> sums(model.order());
  for (Mode other = 0; other < model.order(); ++other) {
    if (other == mode) continue;
    const Matrix& factor = model.factor(other);
    sums[other] =
        conditions[other].empty() ? column_sums(factor) : sum_of_rows(factor, conditions[other]);
  }
  return highest_rows(model.factor(mode), direction_at(model, mode, sums), count, allowed);
}

}  // namespace cubesvd
