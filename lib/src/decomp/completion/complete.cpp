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

// Empty if the rank is to be chosen.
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

// One job, on values that are scaled to a mean square of 1.
class Completion {
 public:
  Completion(const TensorOperator& x, const DecomposeOptions& options, Count rank,
             const Context& context)
      : options_(options),
        context_(context),
        norm_(x.norm()),
        unit_(scale_of(x) / std::sqrt(std::max<double>(static_cast<double>(x.entries()), 1))),
        // Few cells need more folds for a steady error, and can afford them.
        folds_(options.restarts.value_or(
            std::clamp(static_cast<int>(kCellsInAllFolds / (x.entries() + 1)), 1, Folds::kCount))),
        all_(scaled_copy(x, rank), context) {}

  [[nodiscard]] Validation validation() const { return {*all_.x, folds_, options_, context_}; }

  [[nodiscard]] Result<Decomposition> from_scratch(const ModelKind& kind) const {
    if (const auto value = common_value(*all_.x, context_);
        value && (*value >= 0 || !options_.nonnegative))
      return constant_model(all_.x->shape(), kind, unit_ * *value, norm_, options_);
    const Validation held_out = validation();
    if (!held_out.holds_cells())
      return from_factors({kind.form, kind.ranks.empty() ? Shape(all_.x->order(), 1) : kind.ranks},
                          {});
    std::vector<RankError> curve;
    const Trial trial = kind.ranks.empty() ? search(held_out, kind.form, curve)
                                           : held_out.along_ridges(kind, given_ridge());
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
      if (const Validation held_out = validation(); held_out.holds_cells())
        trial.ridge = held_out.along_ridges(kind, std::nullopt).ridge;
    }
    trial.fitted.emplace_back(
        starting_components(*all_.x, kind, std::move(factors), options_, 0, context_), std::nullopt,
        options_.nonnegative);
    return finish(trial);
  }

  // Each fold's model is a start for the fit to all known cells.
  [[nodiscard]] Result<Decomposition> finish(const Trial& trial) const {
    constexpr int kMostStarts = 3;
    const int starts =
        std::min(static_cast<int>(trial.fitted.size()), options_.restarts.value_or(kMostStarts));
    Stopping stopping = options_.stopping;
    // A ridge costs more fit than further sweeps could win.
    if (trial.ridge > 0 || trial.kind.pseudo_count)
      stopping.tolerance = stopping.tolerance.value_or(std::max(usual_tolerance(*all_.x), 2e-5));
    Result<Decomposition> result = best_of_starts(starts, [&](int number) -> Result<Decomposition> {
      Completer model = trial.fitted[number];
      Report report = run_sweeps(
          *all_.x, stopping, start_title("completion", number, starts),
          [&] {
            const double lost = model.sweep(all_, trial.ridge, context_);
            return norm_ == 0 ? 1 : fit_for_loss(lost / static_cast<double>(all_.x->entries()));
          },
          context_, 3);
      return {model.finished(unit_, norm_, report.fits.back(), context_), std::move(report)};
    });
    result.report.measures.ridge = options_.ridge.value_or(unit_ * trial.ridge);
    if (trial.kind.pseudo_count && result.value.form() == Form::cp)
      result.report.measures.offset_components = static_cast<double>(all_.x->order());
    return result;
  }

 private:
  static constexpr Count kCellsInAllFolds = 160'000;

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

  // The best rank of one family of models, with offsets or without.
  [[nodiscard]] Trial best_rank(const Validation& held_out, Form form, const Trial* offsets,
                                std::vector<RankError>& curve) const {
    constexpr double kErrorToForgo = 1.001;
    const Shape& shape = all_.x->shape();
    std::map<Index, Trial> trials;
    const RankCurve found = trace_ranks(
        offsets != nullptr && form == Form::cp ? 0 : 1, most_rank(shape, form),
        [&](Index rank) {
          const ModelKind kind{form, capped_ranks(shape, form, rank),
                               offsets != nullptr ? offsets->kind.pseudo_count : std::nullopt};
          return trials
              .emplace(rank, rank == 0 && offsets != nullptr
                                 ? *offsets
                                 : held_out.along_ridges(kind, given_ridge()))
              .first->second.error;
        },
        [&](double error, double best) {
          return error <= kErrorToForgo * best + 1e-4 * held_out.error_of_mean();
        });
    curve = found.errors;
    return std::move(trials.at(found.chosen.rank));
  }

  // Components without offsets are easier to read, so offsets must earn their place.
  [[nodiscard]] Trial search(const Validation& held_out, Form form,
                             std::vector<RankError>& curve) const {
    constexpr double kErrorToForgo = 1.002;
    Trial plain = best_rank(held_out, form, nullptr, curve);
    if (options_.nonnegative) return plain;
    const Trial offsets = held_out.offsets();
    std::vector<RankError> other_curve;
    Trial shifted = best_rank(held_out, form, &offsets, other_curve);
    if (plain.error <= kErrorToForgo * shifted.error + 1e-4 * held_out.error_of_mean())
      return plain;
    curve = std::move(other_curve);
    return shifted;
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
  // A sample of this many entries shows the rank, and all that a rank leaves of the gain is noise.
  constexpr double kMostEntries = 200'000;
  constexpr double kGainToForgo = 0.002;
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
  const Validation validation = completion.validation();
  if (!validation.holds_cells())
    throw DataError("there are too few entries to hold some out; give `rank` a number");
  const double of_mean = std::pow(validation.error_of_mean(), 2);
  return trace_ranks(
      1, most_rank(x.shape(), form),
      [&](Index rank) {
        return validation.along_ridges({form, capped_ranks(x.shape(), form, rank)}, std::nullopt)
            .error;
      },
      [&](double error, double best) {
        const bool gains_nothing = best * best > (1 - kLeastGain) * of_mean;
        return gains_nothing ||
               error * error - best * best <= kGainToForgo * (of_mean - best * best);
      });
}

}  // namespace cubesvd
