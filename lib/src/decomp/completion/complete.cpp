#include "decomp/completion/complete.hpp"

#include <fmt/format.h>

#include <numeric>

#include "base/parallel.hpp"
#include "cubesvd/base/stopwatch.hpp"
#include "cubesvd/decomp/hosvd.hpp"
#include "decomp/completion/constant.hpp"
#include "decomp/completion/trials.hpp"
#include "decomp/forms/factors.hpp"
#include "decomp/methods/hosvd_start.hpp"
#include "decomp/methods/rank_plan.hpp"
#include "decomp/methods/starts.hpp"
#include "decomp/methods/sweeps.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

// The ranks that the options ask for. Empty if cross-validation is to choose them.
Shape given_ranks(const TensorOperator& x, Form form, const DecomposeOptions& options,
                  const Context& context, Report& report) {
  if (std::ranges::min(x.shape()) == 0) throw InvalidArgument("a mode of the tensor is empty");
  if (options.energy)
    return factor_ranks(
        x.shape(),
        report.take(hosvd_start(x, {{}, options.energy, options.solver, options.seed}, context)));
  if (options.ranks.empty()) return {};
  if (form == Form::cp) return for_each_mode(x.shape(), options.ranks, "rank");
  RankPlan plan = plan_ranks(x.shape(), {options.ranks});
  report.notices = std::move(plan.notices);
  return plan.ranks;
}

// One run of tensor completion. It works on values divided by `unit_`, their root mean square.
class Completion {
 public:
  Completion(const TensorOperator& x, const DecomposeOptions& options, Count rank,
             const Context& context)
      : options_(options),
        context_(context),
        norm_(x.norm()),
        unit_(scale_of(x) / std::sqrt(std::max<double>(static_cast<double>(x.entries()), 1))),
        // Small data needs more folds for a steady estimate of the error, and can afford them.
        folds_(options.restarts.value_or(
            std::clamp(static_cast<int>(kCellsInAllFolds / (x.entries() + 1)), 1, Folds::kCount))),
        all_(scaled_copy(x, rank), context) {}

  [[nodiscard]] CrossValidation validation() const { return {*all_.x, folds_, options_, context_}; }

  [[nodiscard]] Result<Decomposition> from_scratch(const ModelKind& kind) const {
    if (const auto value = common_value(*all_.x, context_);
        value && (*value >= 0 || !options_.nonnegative))
      return constant_model(all_.x->shape(), kind, unit_ * *value, norm_, options_);
    const CrossValidation held_out = validation();
    if (!held_out.has_held_out_cells())
      return from_factors({kind.form, kind.ranks.empty() ? Shape(all_.x->order(), 1) : kind.ranks},
                          {});
    std::vector<RankError> curve;
    const Trial trial = kind.ranks.empty() ? select_model(held_out, kind.form, curve)
                                           : held_out.ridge_path(kind, given_ridge());
    Result<Decomposition> result = finish(trial);
    Report& report = result.report;
    report.measures.held_out_rmse = unit_ * trial.error;
    report.measures.held_out_rmse_of_mean = unit_ * held_out.error_of_mean();
    if (trial.error >= held_out.error_of_mean() && held_out.error_of_mean() > 0)
      report.notices.emplace_back(
          "on held-out cells the model does no better than the mean, so do not trust its values "
          "for unknown cells");
    if (curve.empty()) return result;
    for (RankError& point : curve) point.error *= unit_;
    report.notices.push_back(fmt::format(
        "held-out cells chose {}{}; set `rank` to change it",
        trial.kind.ranks[0] == 0 ? "no pattern"
                                 : fmt::format("rank {}", std::ranges::max(trial.kind.ranks)),
        trial.kind.pseudo_count ? " and an offset per label, which count as further components"
                                : ""));
    report.rank_curve = std::move(curve);
    return result;
  }

  [[nodiscard]] Result<Decomposition> from_factors(const ModelKind& kind,
                                                   std::vector<Matrix> factors) const {
    Trial trial{kind, given_ridge().value_or(0)};
    if (!options_.ridge && !factors.empty()) {
      if (const CrossValidation held_out = validation(); held_out.has_held_out_cells())
        trial.ridge = held_out.ridge_path(kind, std::nullopt).ridge;
    }
    trial.fitted.emplace_back(
        starting_components(*all_.x, kind, std::move(factors), options_, 0, context_), std::nullopt,
        options_.nonnegative);
    return finish(trial);
  }

  // The final fit to all known cells. The folds' models serve as its starts.
  [[nodiscard]] Result<Decomposition> finish(const Trial& trial) const {
    constexpr int kMostStarts = 3;
    constexpr int kLeastSweeps = 3;
    constexpr double kLeastToleranceWithPenalty = 2e-5;
    const int starts =
        std::min(static_cast<int>(trial.fitted.size()), options_.restarts.value_or(kMostStarts));
    Stopping stopping = options_.stopping;
    // The penalty lowers the fit by more than the last sweeps could raise it, so stop sooner.
    if (trial.ridge > 0 || trial.kind.pseudo_count)
      stopping.tolerance = stopping.tolerance.value_or(
          std::max(usual_tolerance(*all_.x), kLeastToleranceWithPenalty));
    Result<Decomposition> result = best_of_starts(starts, [&](int number) -> Result<Decomposition> {
      Completer model = trial.fitted[number];
      Report report = run_sweeps(
          *all_.x, stopping, start_title("completion", number, starts),
          [&] {
            const double squared_error = model.sweep(all_, trial.ridge, context_);
            return norm_ == 0
                       ? 1
                       : fit_for_loss(squared_error / static_cast<double>(all_.x->entries()));
          },
          context_, kLeastSweeps);
      return {model.to_decomposition(unit_, norm_, report.fits.back(), context_),
              std::move(report)};
    });
    result.report.measures.ridge = options_.ridge.value_or(unit_ * trial.ridge);
    if (trial.kind.pseudo_count && result.value.form() == Form::cp)
      result.report.measures.offset_components = static_cast<double>(all_.x->order());
    return result;
  }

 private:
  // The number of folds times the number of known cells stays below this, unless there is one fold.
  static constexpr Count kCellsInAllFolds = 160'000;
  // A difference in error below this share of the mean's error counts as a tie.
  static constexpr double kNegligibleShare = 1e-4;

  [[nodiscard]] std::optional<double> given_ridge() const {
    return options_.ridge ? std::optional(*options_.ridge / unit_) : std::nullopt;
  }

  [[nodiscard]] std::unique_ptr<TensorOperator> scaled_copy(const TensorOperator& x,
                                                            Count rank) const {
    if (folds_ < 1) throw InvalidArgument("there must be at least one start");
    const TensorMemory tensor = x.memory(Shape(x.order(), 1), context_);
    const Count rows = std::reduce(x.shape().begin(), x.shape().end(), Count{0});
    context_.require_memory(
        (folds_ + 2) * (tensor.stored + tensor.kernel + dense_bytes(4 * (rows + rank), rank)),
        fmt::format("completion at rank {}", rank), "lower the rank");
    return x.mapped([unit = unit_](auto, double value) { return value / unit; }, true, context_);
  }

  // The trial at the best rank. If `offsets`, the trial of offsets alone, is given, all models have
  // offsets, and that trial stands for CP's rank 0.
  [[nodiscard]] Trial best_rank(const CrossValidation& held_out, Form form, const Trial* offsets,
                                std::vector<RankError>& curve) const {
    // A lower rank wins if its error is within this factor of the best.
    constexpr double kToleratedRatio = 1.001;
    const Shape& shape = all_.x->shape();
    std::map<Index, Trial> trials;
    const RankCurve found = trace_ranks(
        offsets != nullptr && form == Form::cp ? 0 : 1, most_rank(shape, form),
        [&](Index rank) {
          const ModelKind kind{form, capped_ranks(shape, form, rank),
                               offsets != nullptr ? offsets->kind.pseudo_count : std::nullopt};
          Trial trial =
              rank == 0 && offsets != nullptr ? *offsets : held_out.ridge_path(kind, given_ridge());
          trials.emplace(rank, std::move(trial));
          return trials.at(rank).error;
        },
        [&](double error, double best) {
          return error <= kToleratedRatio * best + kNegligibleShare * held_out.error_of_mean();
        });
    curve = found.errors;
    return std::move(trials.at(found.chosen.rank));
  }

  // Chooses the rank, and whether to use offsets. Components without offsets are easier to read, so
  // offsets are used only if they clearly lower the error.
  [[nodiscard]] Trial select_model(const CrossValidation& held_out, Form form,
                                   std::vector<RankError>& curve) const {
    constexpr double kToleratedRatio = 1.002;
    Trial plain = best_rank(held_out, form, nullptr, curve);
    if (options_.nonnegative) return plain;
    const Trial offsets = held_out.offsets();
    std::vector<RankError> other_curve;
    Trial with_offsets = best_rank(held_out, form, &offsets, other_curve);
    if (plain.error <=
        kToleratedRatio * with_offsets.error + kNegligibleShare * held_out.error_of_mean())
      return plain;
    curve = std::move(other_curve);
    return with_offsets;
  }

  const DecomposeOptions& options_;
  const Context& context_;
  double norm_;
  double unit_;
  int folds_;
  KnownCells all_;
};

}  // namespace

Result<Decomposition> complete(const TensorOperator& x, Form form, const DecomposeOptions& options,
                               const Context& context, std::vector<Matrix> start) {
  const Stopwatch stopwatch;
  const ThreadScope threads(context);
  require_valid(options.stopping);
  Report planning;
  const Shape ranks = start.empty() ? given_ranks(x, form, options, context, planning)
                                    : factor_ranks(x.shape(), start);
  const Completion completion(x, options, ranks.empty() ? 1 : std::ranges::max(ranks), context);
  Result<Decomposition> result = start.empty()
                                     ? completion.from_scratch({form, ranks})
                                     : completion.from_factors({form, ranks}, std::move(start));
  result.report.notices.insert(result.report.notices.begin(), planning.notices.begin(),
                               planning.notices.end());
  result.report.seconds = stopwatch.seconds();
  return result;
}

Result<Decomposition> complete_by_offsets(const TensorOperator& x, std::uint64_t seed,
                                          const Context& context) {
  const ThreadScope threads(context);
  const DecomposeOptions options{.seed = seed, .restarts = 1};
  const Completion completion(x, options, 1, context);
  return completion.finish(completion.validation().offsets());
}

RankCurve rank_by_completion(const TensorOperator& x, Form form, const DecomposeOptions& options,
                             const Context& context) {
  // A sample of this many entries is enough to show the rank.
  constexpr double kMostEntries = 200'000;
  // The gain is the fall in mean squared error from the baseline, which predicts the mean. A lower
  // rank wins if it misses at most this share of the best gain, since so little is noise.
  constexpr double kToleratedShareOfGain = 0.002;
  // If the best gain is under this share of the baseline's error, the lowest rank wins.
  constexpr double kLeastGain = 0.02;
  const ThreadScope threads(context);
  const double share = kMostEntries / static_cast<double>(x.entries());
  const auto sample = x.mapped(
      [&](auto cell, double value) {
        return Random(cell_hash(~options.seed, cell)).uniform() < share ? value : NAN;
      },
      true, context);
  const DecomposeOptions own{.seed = options.seed, .nonnegative = options.nonnegative};
  const Completion completion(*sample, own, 1, context);
  const CrossValidation validation = completion.validation();
  if (!validation.has_held_out_cells())
    throw DataError("there are too few entries to hold some out; give `rank` a number");
  const double baseline_mse = std::pow(validation.error_of_mean(), 2);
  return trace_ranks(
      1, most_rank(x.shape(), form),
      [&](Index rank) {
        return validation.ridge_path({form, capped_ranks(x.shape(), form, rank)}, std::nullopt)
            .error;
      },
      [&](double error, double best) {
        const bool gains_nothing = best * best > (1 - kLeastGain) * baseline_mse;
        return gains_nothing ||
               error * error - best * best <= kToleratedShareOfGain * (baseline_mse - best * best);
      });
}

}  // namespace cubesvd
