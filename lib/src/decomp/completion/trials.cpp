#include "decomp/completion/trials.hpp"

#include <fmt/format.h>

#include "tensor/shape.hpp"

namespace cubesvd {

std::unique_ptr<LowRank> starting_components(const TensorOperator& x, const ModelKind& kind,
                                             std::vector<Matrix> factors,
                                             const DecomposeOptions& options, Count stream,
                                             const Context& context) {
  Random random(options.seed, stream);
  const bool is_warm = !factors.empty();
  for (Mode mode = 0; !is_warm && mode < x.order(); ++mode) {
    Matrix& factor = factors.emplace_back(x.shape()[mode], kind.ranks[mode]);
    for (Count k = 0; k < factor.values().size(); ++k) {
      // Without offsets, the first component is there to take the values' mean.
      const bool is_positive =
          options.nonnegative || (k % factor.columns() == 0 && !kind.pseudo_count);
      factor.values()[k] = is_positive ? 0.5 + random.uniform() : random.centred();
    }
  }
  if (kind.form == Form::tucker && kind.ranks[0] > 0)
    return tucker_components(std::move(factors), x, context);
  // A warm start's weight is the norm that the tensor would have if all cells were known. A cold
  // start gets a small share of that.
  constexpr double kColdStartShare = 0.01;
  const double size = x.norm() * std::sqrt(cells_in(x.shape()) /
                                           std::max<double>(static_cast<double>(x.entries()), 1));
  return cp_components(std::move(factors), size * (is_warm ? 1 : kColdStartShare), random);
}

CrossValidation::CrossValidation(const TensorOperator& x, int folds,
                                 const DecomposeOptions& options, const Context& context)
    : options_(options), context_(context) {
  const Folds assignment(x, options.seed, context);
  // The sum of the values, and the sum of their squared deviations from `about`.
  const auto moments = [&](const TensorOperator& part, double about) {
    return part.sums(
        2,
        [about](auto, double value, auto sums) {
          sums[0] += value;
          sums[1] += (value - about) * (value - about);
        },
        context);
  };
  for (int number = 0; number < folds; ++number) {
    const auto part = [&](bool is_held) {
      return x.mapped(
          [&](auto cell, double value) {
            return (assignment.of(cell) == number % Folds::kCount) == is_held ? value : NAN;
          },
          true, context);
    };
    Fold fold{{part(false), context}, part(true)};
    if (fold.known.x->entries() == 0) continue;
    const double mean = moments(*fold.known.x, 0)[0] / static_cast<double>(fold.known.x->entries());
    fold.mean = mean;
    error_of_mean_ += moments(*fold.held, mean)[1];
    held_cells_ += static_cast<double>(fold.held->entries());
    spread_ = std::max(spread_, std::sqrt(moments(*fold.known.x, mean)[1]));
    folds_.push_back(std::move(fold));
  }
  error_of_mean_ = std::sqrt(error_of_mean_ / std::max(held_cells_, 1.0));
}

Completer CrossValidation::start(const ModelKind& kind, Count fold) const {
  constexpr int kOffsetSweeps = 5;
  const KnownCells& known = folds_[fold].known;
  if (!kind.pseudo_count)
    return {starting_components(*known.x, kind, {}, options_, fold, context_), std::nullopt,
            options_.nonnegative};
  // Fit the offsets alone first, and then start the components on their residuals.
  Completer model(starting_components(*known.x, {kind.form, Shape(kind.ranks.size(), 0)}, {},
                                      options_, fold, context_),
                  kind.pseudo_count, false);
  model.start_offsets_at(folds_[fold].mean);
  model.sweep_until_stable(known, 0, kOffsetSweeps, context_);
  model.replace_components(starting_components(*known.x->mapped(model.residual(), true, context_),
                                               kind, {}, options_, fold, context_));
  return model;
}

void CrossValidation::refit(Trial& trial, double ridge) const {
  constexpr int kSweepsPerStep = 15;
  context_.checkpoint(fmt::format("validating rank {}", std::ranges::max(trial.kind.ranks)), 0);
  double squared_error = 0;
  for (Count fold = 0; fold < folds_.size(); ++fold) {
    trial.fitted[fold].sweep_until_stable(folds_[fold].known, ridge, kSweepsPerStep, context_);
    squared_error += folds_[fold].held->sums(
        1,
        [residual = trial.fitted[fold].residual()](auto cell, double value, auto sums) {
          sums[0] += std::pow(residual(cell, value), 2);
        },
        context_)[0];
  }
  trial.ridge = ridge;
  trial.error = std::isfinite(squared_error) ? std::sqrt(squared_error / std::max(held_cells_, 1.0))
                                             : INFINITY;
}

Trial CrossValidation::offsets() const {
  Trial best;
  // The last pseudo-count is so large that all offsets shrink to the mean.
  for (const double pseudo_count : {0.1, 1.0, 3.0, 10.0, 30.0, 300.0, 1e9}) {
    Trial trial{{Form::cp, Shape(folds_[0].held->order(), 0), pseudo_count}};
    for (Count fold = 0; fold < folds_.size(); ++fold)
      trial.fitted.push_back(start(trial.kind, fold));
    refit(trial, 0);
    if (trial.error < best.error) best = std::move(trial);
  }
  return best;
}

Trial CrossValidation::ridge_path(const ModelKind& kind, std::optional<double> ridge) const {
  constexpr double kLeastShareOfFirst = 1e-5;
  // The error may rise a little along the path, until a new component has found its direction.
  constexpr double kClearlyWorse = 1.01;
  Trial trial{kind};
  for (Count fold = 0; fold < folds_.size(); ++fold) trial.fitted.push_back(start(kind, fold));
  const double first_ridge = spread_ / 4;
  if (ridge) {
    for (double step = first_ridge; step > std::max(*ridge, kLeastShareOfFirst * first_ridge);
         step /= 4)
      refit(trial, step);
    refit(trial, *ridge);
    return trial;
  }
  Trial best{kind};
  // Early stopping: the path ends after two worse steps in a row.
  int worse_steps = 0;
  for (double step = first_ridge; step > kLeastShareOfFirst * first_ridge && worse_steps < 2;
       step /= 2) {
    const double before = trial.error;
    refit(trial, step);
    const bool is_clearly_worse = trial.error > kClearlyWorse * best.error;
    const bool is_rising_far_from_best = best.ridge > 4 * step && trial.error > before;
    worse_steps = is_clearly_worse || is_rising_far_from_best ? worse_steps + 1 : 0;
    if (trial.error < best.error) best = Trial(trial);
  }
  // Refine by half a step above and below the best ridge. If the error was still falling at the end
  // of the path, or no step gave a finite error, try no ridge at all.
  const bool has_best = !best.fitted.empty();
  const bool tries_no_ridge = best.ridge == trial.ridge || !has_best;
  for (const double half_step : {std::sqrt(2), std::sqrt(0.5)}) {
    Trial refined = has_best ? best : trial;
    refit(refined, tries_no_ridge ? 0 : best.ridge * half_step);
    if (has_best && refined.error >= best.error) continue;
    return refined;
  }
  return best;
}

}  // namespace cubesvd
