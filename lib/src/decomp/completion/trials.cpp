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
  // As if each component held the data's mean square in every cell, or for a cold start a little of
  // it.
  const double size = x.norm() * std::sqrt(cells_in(x.shape()) /
                                           std::max<double>(static_cast<double>(x.entries()), 1));
  return cp_components(std::move(factors), size * (is_warm ? 1 : 0.01), random);
}

Validation::Validation(const TensorOperator& x, int folds, const DecomposeOptions& options,
                       const Context& context)
    : options_(options), context_(context) {
  const Folds dealt(x, options.seed, context);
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
            return (dealt.of(cell) == number % Folds::kCount) == is_held ? value : NAN;
          },
          true, context);
    };
    Fold fold{{part(false), context}, part(true)};
    if (fold.known.x->entries() == 0) continue;
    const double mean = fold.mean =
        moments(*fold.known.x, 0)[0] / static_cast<double>(fold.known.x->entries());
    error_of_mean_ += moments(*fold.held, mean)[1];
    held_cells_ += static_cast<double>(fold.held->entries());
    spread_ = std::max(spread_, std::sqrt(moments(*fold.known.x, mean)[1]));
    folds_.push_back(std::move(fold));
  }
  error_of_mean_ = std::sqrt(error_of_mean_ / std::max(held_cells_, 1.0));
}

Completer Validation::start(const ModelKind& kind, Count fold) const {
  constexpr int kOffsetSweeps = 5;
  const KnownCells& known = folds_[fold].known;
  if (!kind.pseudo_count)
    return {starting_components(*known.x, kind, {}, options_, fold, context_), std::nullopt,
            options_.nonnegative};
  Completer model(starting_components(*known.x, {kind.form, Shape(kind.ranks.size(), 0)}, {},
                                      options_, fold, context_),
                  kind.pseudo_count, false);
  model.start_offsets_at(folds_[fold].mean);
  model.relax(known, 0, kOffsetSweeps, context_);
  model.replace_components(starting_components(*known.x->mapped(model.residual(), true, context_),
                                               kind, {}, options_, fold, context_));
  return model;
}

void Validation::relax(Trial& trial, double ridge) const {
  constexpr int kSweepsPerStep = 15;
  context_.checkpoint(fmt::format("validating rank {}", std::ranges::max(trial.kind.ranks)), 0);
  double lost = 0;
  for (Count fold = 0; fold < folds_.size(); ++fold) {
    trial.fitted[fold].relax(folds_[fold].known, ridge, kSweepsPerStep, context_);
    lost += folds_[fold].held->sums(
        1,
        [residual = trial.fitted[fold].residual()](auto cell, double value, auto sums) {
          sums[0] += std::pow(residual(cell, value), 2);
        },
        context_)[0];
  }
  trial.ridge = ridge;
  trial.error = std::isfinite(lost) ? std::sqrt(lost / std::max(held_cells_, 1.0)) : INFINITY;
}

Trial Validation::offsets() const {
  Trial best;
  // The last leaves only the mean.
  for (const double pseudo_count : {0.1, 1.0, 3.0, 10.0, 30.0, 300.0, 1e9}) {
    Trial trial{{Form::cp, Shape(folds_[0].held->order(), 0), pseudo_count}};
    for (Count fold = 0; fold < folds_.size(); ++fold)
      trial.fitted.push_back(start(trial.kind, fold));
    relax(trial, 0);
    if (trial.error < best.error) best = std::move(trial);
  }
  return best;
}

Trial Validation::along_ridges(const ModelKind& kind, std::optional<double> ridge) const {
  constexpr double kLeastShareOfTop = 1e-5;
  // The error may rise a little on the way, while a component looks for its direction.
  constexpr double kClearlyWorse = 1.01;
  Trial trial{kind};
  for (Count fold = 0; fold < folds_.size(); ++fold) trial.fitted.push_back(start(kind, fold));
  const double top = spread_ / 4;
  if (ridge) {
    for (double step = top; step > std::max(*ridge, kLeastShareOfTop * top); step /= 4)
      relax(trial, step);
    relax(trial, *ridge);
    return trial;
  }
  Trial best{kind};
  int worse = 0;
  for (double step = top; step > kLeastShareOfTop * top && worse < 2; step /= 2) {
    const double before = trial.error;
    relax(trial, step);
    worse =
        trial.error > kClearlyWorse * best.error || (best.ridge > 4 * step && trial.error > before)
            ? worse + 1
            : 0;
    if (trial.error < best.error) best = Trial(trial);
  }
  // The half steps on either side; or, if the error was still falling, no ridge at all.
  const bool has_ended_falling = best.ridge == trial.ridge;
  for (const bool is_above : {true, false}) {
    Trial between = best.fitted.empty() ? trial : best;
    relax(between, has_ended_falling || best.fitted.empty()
                       ? 0
                       : best.ridge * (is_above ? std::sqrt(2) : std::sqrt(0.5)));
    if (between.error >= best.error && !best.fitted.empty()) continue;
    return between;
  }
  return best;
}

}  // namespace cubesvd
