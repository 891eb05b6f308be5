#include "decomp/methods/best_rank.hpp"

#include <fmt/format.h>

#include <cmath>

#include "cubesvd/base/stopwatch.hpp"
#include "decomp/completion/complete.hpp"
#include "decomp/completion/hold_out.hpp"
#include "decomp/methods/rank_curve.hpp"
#include "decomp/methods/rank_plan.hpp"
#include "decomp/objectives/counts.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

// Binomial thinning: draws how many of `count` events are held out, each with a chance of 0.1. A
// large count uses the normal approximation, with mean 0.1 n and variance 0.09 n. The sum of three
// uniform draws from [-1, 1) stands in for a standard normal one.
double tenth_of_events(double count, Random random) {
  constexpr double kMany = 100;
  if (count > kMany)
    return 0.1 * count +
           std::sqrt(0.09 * count) * (random.centred() + random.centred() + random.centred());
  double drawn = 0;
  for (int event = 0; event < count; ++event) {
    // The last event of a fractional count is a fraction.
    if (random.below(10) == 0) drawn += std::min(count - event, 1.0);
  }
  return drawn;
}

// Fits each rank to nine tenths of the data, and measures it on the rest. With `divides_counts`,
// a tenth of each cell's count is held out. Otherwise a tenth of the entries is, each as a whole.
RankCurve rank_by_thinning(const TensorOperator& x, const Method& method, DecomposeOptions options,
                           bool divides_counts, const Context& context) {
  // A lower rank wins if it misses at most this share of the best rank's gain over rank 1.
  constexpr double kToleratedShareOfGain = 0.01;
  const auto held = [&, seed = options.seed](std::span<const Index> cell, double value) {
    Random random(cell_hash(seed, cell));
    if (divides_counts) return tenth_of_events(value, random);
    return random.below(10) == 0 ? value : 0;
  };
  // `mapped` drops an entry whose new value is NaN.
  const auto drop_if_zero = [](double value) { return value == 0 ? NAN : value; };
  const auto tenth =
      x.mapped([&](auto cell, double value) { return drop_if_zero(held(cell, value)); },
               /*is_partial=*/false, context);
  const auto rest =
      x.mapped([&](auto cell, double value) { return drop_if_zero(value - held(cell, value)); },
               /*is_partial=*/false, context);
  if (tenth->entries() == 0 || rest->entries() == 0)
    throw DataError("there are too few entries to hold some out; give `rank` a number");
  options.stopping = {.tolerance = 1e-4, .max_sweeps = 100};
  if (method.info.accepts("restarts")) options.restarts = 1;
  std::optional<double> first_error;
  return trace_ranks(
      1, most_rank(x.shape(), method.form),
      [&](Index rank) {
        options.ranks = capped_ranks(x.shape(), method.form, rank);
        const double error = method.objective->held_out_error(
            *tenth, method.fit(*rest, options, context, {}).value, context);
        first_error = first_error.value_or(error);
        return error;
      },
      [&](double error, double best) {
        return error - best <= kToleratedShareOfGain * (*first_error - best);
      });
}

}  // namespace

Result<Decomposition> fit_at_best_rank(const TensorOperator& x, const Method& method,
                                       DecomposeOptions options, const Context& context) {
  const Stopwatch stopwatch;
  if (method.objective->counts_events) require_counts(x, context);
  options.searches_rank = false;
  // A held-out entry leaves the training tensor, where its cell then reads as 0. That is harmless
  // in sparse data, but a gross outlier if most cells have a value. There the held-out entries are
  // treated as missing, or for counts, only a part of each count is held out.
  const bool is_full = is_mostly_filled(x.shape(), x.entries());
  RankCurve curve = is_full && !method.objective->counts_events
                        ? rank_by_completion(x, method.form, options, context)
                        : rank_by_thinning(x, method, options, is_full, context);
  options.ranks = capped_ranks(x.shape(), method.form, curve.chosen.rank);
  Result<Decomposition> result = method.fit(x, options, context, {});
  result.report.notices.push_back(fmt::format("chose rank {}, of {} tried on held-out data",
                                              curve.chosen.rank, curve.errors.size()));
  if (curve.chosen == curve.errors.back() && curve.chosen.rank < most_rank(x.shape(), method.form))
    result.report.notices.emplace_back(
        "the error was still falling there, so a higher `rank` may do better");
  result.report.rank_curve = std::move(curve.errors);
  result.report.seconds = stopwatch.seconds();
  return result;
}

}  // namespace cubesvd
