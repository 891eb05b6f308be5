#include "decomp/methods/poisson.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "base/parallel.hpp"
#include "base/simd.hpp"
#include "cubesvd/base/random.hpp"
#include "cubesvd/base/stopwatch.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "decomp/forms/factors.hpp"
#include "decomp/methods/cp_method.hpp"
#include "decomp/methods/starts.hpp"
#include "decomp/methods/sweeps.hpp"
#include "decomp/objectives/counts.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

// Makes each column sum to 1, and returns the sums.
std::vector<double> normalize_column_sums(Matrix& factor) {
  std::vector<double> sums = column_sums(factor);
  parallel_for(
      factor.rows(),
      [&](Count i) {
        for (Count r = 0; r < sums.size(); ++r)
          factor(i, r) = std::max(factor(i, r) / sums[r], kLeastShare);
      },
      row_grain(factor));
  return sums;
}

// Random factors whose columns sum to 1, or `start` with a little of them mixed in. A warm start
// needs that noise because multiplicative updates can hardly raise an entry from 0.
std::vector<Matrix> starting_factors(const Shape& shape, Count rank,
                                     const std::vector<Matrix>& start, Random& random) {
  constexpr double kNoiseInWarmStart = 0.02;
  constexpr double kLeastDraw = 1e-3;
  std::vector<Matrix> factors;
  for (Mode mode = 0; mode < shape.size(); ++mode) {
    Matrix& factor = factors.emplace_back(Matrix::uninitialized(shape[mode], rank));
    // Exponential draws, which give a nearly flat Dirichlet distribution once they are normalised.
    parallel_for(factor.values().size(), [&, shares = factor.values()](Count k) {
      shares[k] = kLeastDraw - std::log(1 - random.after(k).uniform());
    });
    random = random.after(factor.values().size());
    normalize_column_sums(factor);
    if (start.empty()) continue;
    std::ranges::transform(
        start[mode].values(), factor.values(), factor.values().begin(),
        [](double given, double noise) { return std::abs(given) + kNoiseInWarmStart * noise; });
    normalize_column_sums(factor);
  }
  return factors;
}

// A multiplicative update with a momentum of 3/4 in log space: step = ratio * last_step^0.75. An
// entry whose ratio is above 1 is then raised to at least `floor` times its row's sum, like an
// inadmissible zero in CP-APR, because it would take very many steps to grow from near 0.
void update_with_momentum(std::span<double> row, const double* ratios, float* steps, double floor) {
  // The step that is remembered stays within this factor of 1.
  constexpr double kLargestStep = 2;
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (Count r = 0; r < row.size(); ++r) {
    const double step = ratios[r] * (steps[r] / std::sqrt(std::sqrt(steps[r])));
    steps[r] = static_cast<float>(std::min(std::max(step, 1 / kLargestStep), kLargestStep));
    row[r] *= step;
    sum += row[r];
  }
  for (Count r = 0; r < row.size(); ++r)
    row[r] = std::max(row[r], ratios[r] > 1 ? floor * sum : kLeastShare * kLeastShare);
}

// Fits the proportions x / Σ x rather than the counts, so that no scale of the values overflows.
class PoissonSolver {
 public:
  PoissonSolver(const TensorOperator& x, Stopping stopping, const Context& context)
      : norm_(x.norm()),
        total_(x.sums(
            1, [](auto, double value, auto sums) { sums[0] += value; }, context)[0]),
        shares_(
            x.mapped([&](auto, double value) { return value / total_ > 0 ? value / total_ : NAN; },
                     false, context)),
        kernel_(shares_->cp_kernel(context)),
        saturated_likelihood_(shares_->sums(
            1, [](auto, double share, auto sums) { sums[0] += share * std::log(share); },
            context)[0]),
        stopping_(stopping),
        context_(context) {
    // The last digits take thousands of sweeps, and change no component.
    constexpr double kLeastTolerance = 1e-5;
    stopping_.tolerance =
        stopping.tolerance.value_or(std::max(usual_tolerance(x), kLeastTolerance));
  }

  Result<Decomposition> run(std::vector<Matrix> start, bool is_random, std::string_view title) {
    // New components take some sweeps to separate, and the small gains then are not convergence.
    constexpr int kLeastSweeps = 15;
    factors_ = std::move(start);
    weights_.assign(factors_[0].columns(), 1 / static_cast<double>(factors_[0].columns()));
    if (is_random) anneal(title);
    compute_ratios(0, true);
    Report report = run_sweeps(
        *shares_, stopping_, title, [&] { return sweep(); }, context_, kLeastSweeps);
    report.measures.log_likelihood = total_ * (likelihood_ + std::log(total_) - 1);
    normalize_column_sums(factors_[0]);
    scale(weights_, total_);
    return {{by_falling_weight({weights_, std::move(factors_)}), norm_, report.fits.back()},
            std::move(report)};
  }

 private:
  // Computes the multipliers for this mode's update. The weights are multiplied into the mode's
  // factor, and stay there until `take_weights_from`.
  void compute_ratios(Mode mode, bool wants_likelihood) {
    scale_columns(factors_[mode], weights_);
    ratios_.resize(factors_[mode].values().size());
    const double likelihood = kernel_->ratio_mttkrp(mode, factors_, ratios_, wants_likelihood);
    if (wants_likelihood) likelihood_ = likelihood;
  }

  void take_weights_from(Mode mode) {
    weights_ = normalize_column_sums(factors_[mode]);
    const double sum = std::reduce(weights_.begin(), weights_.end());
    for (double& weight : weights_) weight = std::max(weight / sum, kLeastShare);
  }

  // The warm-up of a random start. Plain updates end in the nearest local optimum, which is often
  // poor. Updates with momentum and a decaying floor may lower the likelihood on the way, but lead
  // to a better optimum.
  void anneal(std::string_view title) {
    constexpr int kRounds = 130;
    // The floor decays geometrically between these shares of a row's mean. They and the momentum
    // are tuned for the final likelihood.
    constexpr double kFirstFloor = 0.3;
    constexpr double kLastFloor = 0.03;
    const int rounds = std::min(kRounds, stopping_.sweep_limit());
    const Count rank = weights_.size();
    std::vector<Buffer<float>> steps;
    steps.reserve(factors_.size());
    for (const Matrix& factor : factors_) steps.emplace_back(factor.values().size(), 1.0F);
    for (int round = 0; round < rounds; ++round) {
      const double done = static_cast<double>(round) / rounds;
      context_.checkpoint(fmt::format("{}, first sweeps", title), 0);
      const double floor =
          kFirstFloor * std::pow(kLastFloor / kFirstFloor, done) / static_cast<double>(rank);
      for (Mode mode = 0; mode < factors_.size(); ++mode) {
        compute_ratios(mode, false);
        for_each_range(
            factors_[mode].rows(),
            [&](Range range) {
              with_widest_simd([&] {
                for (Count i = range.begin; i < range.end; ++i)
                  update_with_momentum(factors_[mode].row(i), &ratios_[i * rank],
                                       &steps[mode][i * rank], floor);
              });
            },
            row_grain(factors_[mode]));
        take_weights_from(mode);
      }
    }
  }

  // The pass that gives the likelihood after one sweep also gives the first ratios of the next.
  double sweep() {
    for (Mode mode = 0; mode < factors_.size(); ++mode) {
      const auto shares = factors_[mode].values();
      parallel_for(shares.size(), [&](Count k) {
        shares[k] = std::max(shares[k] * ratios_[k], kLeastShare * kLeastShare);
      });
      take_weights_from(mode);
      const Mode next = (mode + 1) % factors_.size();
      compute_ratios(next, /*wants_likelihood=*/next == 0);
    }
    // Half the deviance per event, of this model and of a constant one.
    const double deviance = saturated_likelihood_ - likelihood_;
    const double null_deviance = saturated_likelihood_ + std::log(cells_in(shares_->shape()));
    // An exact model has a fit of 1, and so has any model of a constant table.
    constexpr double kRoundingError = 1e-12;
    if (deviance < kRoundingError || null_deviance < kLeastDeviance) return 1;
    return 1 - deviance / null_deviance;
  }

  double norm_;
  double total_;
  std::unique_ptr<TensorOperator> shares_;
  std::unique_ptr<CpKernel> kernel_;
  /// The mean of ln p over the events: for the saturated model, which equals the data, and for the
  /// fitted model.
  double saturated_likelihood_;
  double likelihood_ = 0;
  Stopping stopping_;
  const Context& context_;
  std::vector<Matrix> factors_;
  std::vector<double> weights_;
  Buffer<double> ratios_;
};

Count poisson_rank(const Shape& shape, const DecomposeOptions& options,
                   const std::vector<Matrix>& start) {
  if (!start.empty()) return common_rank(shape, start);
  return options.ranks.empty() ? default_cp_rank(shape) : options.ranks[0];
}

}  // namespace
Result<Decomposition> fit_poisson(const TensorOperator& x, const DecomposeOptions& options,
                                  const Context& context, std::vector<Matrix>&& start) {
  const Stopwatch stopwatch;
  const ThreadScope threads(context);
  require_counts(x, context);
  const Count rank = poisson_rank(x.shape(), options, start);
  if (rank == 0) throw InvalidArgument("a rank must be at least 1");
  constexpr Count kMostEntriesForRestarts = 500'000;
  const int default_starts = x.entries() <= kMostEntriesForRestarts ? 3 : 1;
  const int starts = start.empty() ? options.restarts.value_or(default_starts) : 1;
  const TensorMemory tensor = x.memory(Shape(x.order(), 1), context);
  context.require_memory(
      2 * tensor.stored + tensor.kernel +
          dense_bytes((3 + starts) * std::reduce(x.shape().begin(), x.shape().end(), Count{0}),
                      rank),
      fmt::format("Poisson CP at rank {}", rank), "lower the rank");
  PoissonSolver solver(x, options.stopping, context);
  Result<Decomposition> best = best_of_starts(starts, [&](int number) {
    Random random(options.seed, number);
    return solver.run(starting_factors(x.shape(), rank, start, random), start.empty(),
                      start_title("Poisson CP", number, starts));
  });
  if (options.ranks.empty() && start.empty())
    best.report.notices.push_back(
        fmt::format("chose rank {}; set `rank` to change it, or pass `rank=auto`", rank));
  best.report.seconds = stopwatch.seconds();
  return best;
}

}  // namespace cubesvd
