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
std::vector<double> to_shares(Matrix& factor) {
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

// An update multiplies, so a share that a warm start has at 0 would hardly ever rise.
std::vector<Matrix> mixed_with_noise(const Shape& shape, Count rank,
                                     const std::vector<Matrix>& start, Random& random) {
  constexpr double kNoiseInWarmStart = 0.02;
  std::vector<Matrix> factors;
  for (Mode mode = 0; mode < shape.size(); ++mode) {
    Matrix& factor = factors.emplace_back(Matrix::uninitialized(shape[mode], rank));
    parallel_for(factor.values().size(), [&, shares = factor.values()](Count k) {
      shares[k] = 1e-3 - std::log(1 - random.after(k).uniform());
    });
    random = random.after(factor.values().size());
    to_shares(factor);
    if (start.empty()) continue;
    std::ranges::transform(
        start[mode].values(), factor.values(), factor.values().begin(),
        [](double given, double noise) { return std::abs(given) + kNoiseInWarmStart * noise; });
    to_shares(factor);
  }
  return factors;
}

// An update with momentum: each value also repeats three quarters of its last step, as a logarithm.
// A value that wants to rise starts from `floor` times its row's sum at least, as in CP-APR, since
// from near 0 it would take very many steps.
void take_bold_step(std::span<double> row, const double* ratios, float* steps, double floor) {
  constexpr double kMostCarried = 2;
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (Count r = 0; r < row.size(); ++r) {
    const double step = ratios[r] * (steps[r] / std::sqrt(std::sqrt(steps[r])));
    steps[r] = static_cast<float>(std::min(std::max(step, 1 / kMostCarried), kMostCarried));
    row[r] *= step;
    sum += row[r];
  }
  for (Count r = 0; r < row.size(); ++r)
    row[r] = std::max(row[r], ratios[r] > 1 ? floor * sum : kLeastShare * kLeastShare);
}

// It fits the events' shares x / Σ x, so that no scale of the values overflows.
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
        best_possible_(shares_->sums(
            1, [](auto, double share, auto sums) { sums[0] += share * std::log(share); },
            context)[0]),
        stopping_(stopping),
        context_(context) {
    // The last digits take thousands of sweeps, and change no component.
    stopping_.tolerance = stopping.tolerance.value_or(std::max(usual_tolerance(x), 1e-5));
  }

  Result<Decomposition> run(std::vector<Matrix> start, bool is_random, std::string_view title) {
    // New components take some sweeps to part, in which little is gained.
    constexpr int kLeastSweeps = 15;
    factors_ = std::move(start);
    weights_.assign(factors_[0].columns(), 1 / static_cast<double>(factors_[0].columns()));
    if (is_random) anneal(title);
    find_ratios(0, true);
    Report report = run_sweeps(
        *shares_, stopping_, title, [&] { return sweep(); }, context_, kLeastSweeps);
    report.measures.log_likelihood = total_ * (likelihood_ + std::log(total_) - 1);
    to_shares(factors_[0]);
    scale(weights_, total_);
    return {{by_falling_weight({weights_, std::move(factors_)}), norm_, report.fits.back()},
            std::move(report)};
  }

 private:
  // It leaves the weights in this mode's factor.
  void find_ratios(Mode mode, bool wants_likelihood) {
    scale_columns(factors_[mode], weights_);
    ratios_.resize(factors_[mode].values().size());
    const double likelihood = kernel_->ratio_mttkrp(mode, factors_, ratios_, wants_likelihood);
    if (wants_likelihood) likelihood_ = likelihood;
  }

  void take_weights_from(Mode mode) {
    weights_ = to_shares(factors_[mode]);
    const double sum = std::reduce(weights_.begin(), weights_.end());
    for (double& weight : weights_) weight = std::max(weight / sum, kLeastShare);
  }

  // Plain updates from a random start end in the nearest optimum, which is often poor. These need
  // not raise the likelihood, and lead to a better one.
  void anneal(std::string_view title) {
    constexpr int kRounds = 130;
    // As shares of a row's mean. They and the momentum were chosen by the likelihood that they
    // reach.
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
        find_ratios(mode, false);
        for_each_range(
            factors_[mode].rows(),
            [&](Range range) {
              with_widest_simd([&] {
                for (Count i = range.begin; i < range.end; ++i)
                  take_bold_step(factors_[mode].row(i), &ratios_[i * rank], &steps[mode][i * rank],
                                 floor);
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
      find_ratios((mode + 1) % factors_.size(), mode + 1 == factors_.size());
    }
    const double lost = best_possible_ - likelihood_;
    const double lost_by_constant = best_possible_ + std::log(cells_in(shares_->shape()));
    // A constant table has no deviance to explain, and what is lost there is rounding.
    return lost < 1e-12 || lost_by_constant < kLeastDeviance ? 1 : 1 - lost / lost_by_constant;
  }

  double norm_;
  double total_;
  std::unique_ptr<TensorOperator> shares_;
  std::unique_ptr<CpKernel> kernel_;
  /// The mean of ln p over the events: for a model that is the data itself, and for ours.
  double best_possible_;
  double likelihood_ = 0;
  Stopping stopping_;
  const Context& context_;
  std::vector<Matrix> factors_;
  std::vector<double> weights_;
  Buffer<double> ratios_;
};

}  // namespace

Result<Decomposition> fit_poisson(const TensorOperator& x, const DecomposeOptions& options,
                                  const Context& context, std::vector<Matrix>&& start) {
  const Stopwatch stopwatch;
  const ThreadScope threads(context);
  require_counts(x, context);
  const Count rank = !start.empty()          ? common_rank(x.shape(), start)
                     : options.ranks.empty() ? default_cp_rank(x.shape())
                                             : options.ranks[0];
  if (rank == 0) throw InvalidArgument("a rank must be at least 1");
  const int starts = !start.empty() ? 1 : options.restarts.value_or(x.entries() <= 500'000 ? 3 : 1);
  const TensorMemory tensor = x.memory(Shape(x.order(), 1), context);
  context.require_memory(
      2 * tensor.stored + tensor.kernel +
          dense_bytes((3 + starts) * std::reduce(x.shape().begin(), x.shape().end(), Count{0}),
                      rank),
      fmt::format("Poisson CP at rank {}", rank), "lower the rank");
  PoissonSolver solver(x, options.stopping, context);
  Result<Decomposition> best = best_of_starts(starts, [&](int number) {
    Random random(options.seed, number);
    return solver.run(mixed_with_noise(x.shape(), rank, start, random), start.empty(),
                      start_title("Poisson CP", number, starts));
  });
  if (options.ranks.empty() && start.empty())
    best.report.notices.push_back(
        fmt::format("chose rank {}; set `rank` to change it, or pass `rank=auto`", rank));
  best.report.seconds = stopwatch.seconds();
  return best;
}

}  // namespace cubesvd
