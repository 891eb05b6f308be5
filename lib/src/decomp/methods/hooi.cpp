#include "cubesvd/decomp/hooi.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "cubesvd/base/checked.hpp"
#include "cubesvd/base/random.hpp"
#include "cubesvd/base/stopwatch.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "cubesvd/tensor/products.hpp"
#include "cubesvd/tensor/unfolding.hpp"
#include "decomp/completion/complete.hpp"
#include "decomp/forms/factors.hpp"
#include "decomp/methods/hosvd_start.hpp"
#include "decomp/methods/standard_form.hpp"
#include "decomp/methods/sweeps.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

// A Tucker model of X / scale, with orthonormal factors.
struct State {
  double scale;
  std::vector<Matrix> factors;
  DenseTensor core;

  void orthonormalize(Mode mode, const Context& context) {
    core = times_matrix(core, mode, orthonormalize_columns(factors[mode]), context);
  }
};

DenseTensor scaled(DenseTensor x, double factor) {
  scale(x.values(), factor);
  return x;
}

// Each factor in turn becomes the best for the present core, X₍ₙ₎ (⊗U) G₍ₙ₎⁺. That is one block
// power step on the projection X₍ₙ₎ (⊗U), which is never formed.
double sweep(const TuckerKernel& x, State& state, const Context& context) {
  for (Mode mode = 0; mode < state.factors.size(); ++mode) {
    Matrix inverse = symmetric_pseudo_inverse(gram(unfold(state.core, mode)));
    scale(inverse.values(), 1 / state.scale);
    state.factors[mode] =
        x.product(mode, state.factors, times_matrix(state.core, mode, inverse, context));
    state.orthonormalize(mode, context);
  }
  state.core = scaled(x.project(state.factors), 1 / state.scale);
  return fit_for_loss(1 - std::pow(norm(state.core), 2));
}

Result<Decomposition> descend(const TensorOperator& x, const TuckerKernel& kernel,
                              std::vector<Matrix> start, const Stopping& stopping,
                              const Context& context) {
  State state{scale_of(x), std::move(start), DenseTensor{}};
  for (Matrix& factor : state.factors) orthonormalize_columns(factor);
  state.core = scaled(kernel.project(state.factors), 1 / state.scale);
  Report report = run_sweeps(
      x, stopping, "HOOI", [&] { return x.norm() == 0 ? 1 : sweep(kernel, state, context); },
      context);
  return {in_standard_form(scaled(std::move(state.core), state.scale), std::move(state.factors),
                           x.norm(), report.fits.back(), context),
          std::move(report)};
}

constexpr int kMostPerturbations = 3;
constexpr double kLeastGain = 1e-9;

// Where singular values tie, the modes' leading vectors may belong to different parts of the data.
// Sweeps cannot leave such a start: they gain nothing, or some component stays without weight.
bool may_be_at_a_saddle(const Result<Decomposition>& result) {
  constexpr double kNegligibleWeight = 1e-8;
  constexpr double kNegligibleGain = 1e-14;
  const auto& [model, report] = result;
  if (model.fit() == 1 || model.order() == 2) return false;
  const Shape ranks = model.ranks();
  for (Mode mode = 0; mode < model.order(); ++mode) {
    const std::vector<double>& weights = model.singular_values()[mode];
    const Count attainable = std::min<Count>(ranks[mode], cell_count(ranks) / ranks[mode]);
    if (weights[attainable - 1] <= kNegligibleWeight * model.norm()) return true;
  }
  return report.stop_reason == StopReason::tolerance &&
         report.fits.back() - report.fits.front() < kNegligibleGain;
}

// Each column gets noise that is half as long as itself.
std::vector<Matrix> perturbed(std::span<const Matrix> factors, Random& random) {
  std::vector<Matrix> moved(factors.begin(), factors.end());
  for (Matrix& factor : moved) {
    const double width = std::sqrt(3 / static_cast<double>(factor.rows()));
    for (double& value : factor.values()) value += width * (random.uniform() - 0.5);
  }
  return moved;
}

}  // namespace

Result<Decomposition> refine_tucker(const TensorOperator& x, std::vector<Matrix> start,
                                    const Stopping& stopping, const Context& context,
                                    std::uint64_t seed) {
  const Stopwatch stopwatch;
  const ThreadScope threads(context);
  require_valid(stopping);
  const Shape ranks = factor_ranks(x.shape(), start);
  if (!std::ranges::equal(ranks, x.shape(),
                          [](Index rank, Index size) { return rank >= 1 && rank <= size; }))
    throw InvalidArgument("each rank must be from 1 to the size of its mode");
  if (x.is_partial())
    return complete(x, Form::tucker, {.ranks = ranks, .seed = seed, .stopping = stopping}, context,
                    std::move(start));
  const TensorMemory tensor = x.memory(ranks, context);
  double bytes = tensor.stored + tensor.kernel + tensor.projection + 4 * dense_bytes(ranks);
  for (const Matrix& factor : start) bytes += 3 * dense_bytes(factor.rows(), factor.columns());
  context.require_memory(bytes, fmt::format("HOOI at rank {}", fmt::join(ranks, ",")),
                         "lower the rank");

  const auto kernel = x.tucker_kernel(context);
  Result<Decomposition> best = descend(x, *kernel, std::move(start), stopping, context);
  Random random(seed);
  for (int tried = 0; tried < kMostPerturbations && may_be_at_a_saddle(best); ++tried) {
    Result<Decomposition> next =
        descend(x, *kernel, perturbed(best.value.factors(), random), stopping, context);
    if (next.value.fit() > best.value.fit() + kLeastGain) best = std::move(next);
  }
  best.report.seconds = stopwatch.seconds();
  return best;
}

Result<Decomposition> hooi(const TensorOperator& x, const HooiOptions& options,
                           const Context& context) {
  const Stopwatch stopwatch;
  require_valid(options.stopping);
  if (x.is_partial()) {
    const auto& [ranks, energy, solver, seed] = options.start;
    return complete(x, Form::tucker,
                    {.ranks = ranks,
                     .energy = energy,
                     .solver = solver,
                     .seed = seed,
                     .stopping = options.stopping},
                    context);
  }
  auto [factors, started] = hosvd_start(x, options.start, context);
  Result<Decomposition> result =
      refine_tucker(x, std::move(factors), options.stopping, context, options.start.seed);
  Report& report = result.report;
  report.notices.insert(report.notices.begin(), started.notices.begin(), started.notices.end());
  report.operator_calls = started.operator_calls;
  report.seconds = stopwatch.seconds();
  return result;
}

}  // namespace cubesvd
