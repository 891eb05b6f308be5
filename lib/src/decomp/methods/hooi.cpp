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
#include "decomp/forms/cell_design.hpp"
#include "decomp/forms/factors.hpp"
#include "decomp/methods/hosvd_start.hpp"
#include "decomp/methods/sweeps.hpp"
#include "decomp/objectives/normal_equations.hpp"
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

// With cells missing the best core is no projection. A few conjugate-gradient steps approach it.
double refit_core(const ObservedKernel& x, State& state, double unknown_weight,
                  const Context& context) {
  constexpr int kSteps = 4;
  const auto known_cells = [&](double keep, double factor, const DenseTensor& core) {
    return x.mapped(with_model(keep, factor, cell_design(core, state.factors, core.order() - 1),
                               state.factors.back()));
  };
  // All cells get the weight of the unknown ones, which needs only the core, and the known the
  // rest.
  DenseTensor slope =
      known_cells(1 / state.scale, unknown_weight - 1, state.core)->project(state.factors, context);
  add_scaled(slope.values(), -unknown_weight, state.core.values());
  DenseTensor direction = slope;
  for (int step = 0; step < kSteps; ++step) {
    DenseTensor bent =
        known_cells(0, 1 - unknown_weight, direction)->project(state.factors, context);
    add_scaled(bent.values(), unknown_weight, direction.values());
    const double steepness = inner_product(slope, slope);
    const double curvature = inner_product(direction, bent);
    if (!(curvature > 0 && steepness > 0)) break;
    add_scaled(state.core.values(), steepness / curvature, direction.values());
    add_scaled(slope.values(), -steepness / curvature, bent.values());

    scale(direction.values(), inner_product(slope, slope) / steepness);
    add_scaled(direction.values(), 1, slope.values());
  }
  return fit_for_loss(std::pow(known_cells(1 / state.scale, -1, state.core)->norm(), 2));
}

double sweep(const ObservedKernel& x, State& state, double unknown_weight, const Context& context) {
  for (Mode mode = 0; mode < state.factors.size(); ++mode) {
    RowProblem problem{
        mode, {}, state.scale, false, unknown_weight, gram(unfold(state.core, mode))};
    problem.design = cell_design(state.core, state.factors, mode);
    fit_observed_rows(x, problem, state.factors[mode]);
    state.orthonormalize(mode, context);
  }
  return refit_core(x, state, unknown_weight, context);
}

// The HO-SVD of the core turns the factors so that their components come in order of weight.
Decomposition in_standard_form(State state, double norm, double fit, const Context& context) {
  DenseTensor core = scaled(std::move(state.core), state.scale);
  std::vector<std::vector<double>> singular_values;
  const Decomposition inner =
      hosvd(*make_operator(core), {.ranks = core.shape()},
            {.threads = context.threads, .memory_limit = context.memory_limit})
          .value;
  for (Mode mode = 0; mode < core.order(); ++mode) {
    Matrix turn = inner.factor(mode);
    state.factors[mode] = multiply(state.factors[mode], turn);
    scale_columns(turn, fix_signs(state.factors[mode]));
    core = times_matrix(core, mode, transposed(turn), context);
  }
  return {TuckerModel(std::move(core), std::move(state.factors)), inner.singular_values(), norm,
          fit};
}

// The one that suits the tensor is set.
struct Kernels {
  std::unique_ptr<TuckerKernel> whole;
  std::unique_ptr<ObservedKernel> observed;
};

Result<Decomposition> descend(const TensorOperator& x, const Kernels& kernels,
                              std::vector<Matrix> start, const Stopping& stopping,
                              const Context& context) {
  State state{scale_of(x), std::move(start), DenseTensor{}};
  for (Matrix& factor : state.factors) orthonormalize_columns(factor);
  state.core = scaled(
      kernels.whole ? kernels.whole->project(state.factors) : x.project(state.factors, context),
      1 / state.scale);
  const auto step = [&](std::optional<double> fit) -> Swept {
    if (x.norm() == 0) return {1};
    if (kernels.whole) return {sweep(*kernels.whole, state, context)};
    return undone_if_worse(state, fit, [&] {
      return sweep(*kernels.observed, state,
                   unknown_cell_weight(x, fit.value_or(0), inner_product(state.core, state.core)),
                   context);
    });
  };
  Report report = run_sweeps(x, stopping, "HOOI", step, context);
  return {in_standard_form(std::move(state), x.norm(), report.fits.back(), context),
          std::move(report)};
}

constexpr int kMostShakes = 3;
constexpr double kLeastGain = 1e-9;

// Where singular values tie, the modes' leading vectors may belong to different parts of the data.
// Sweeps cannot leave such a start: they gain nothing, or some component stays without weight.
bool may_be_at_a_saddle(const Result<Decomposition>& result) {
  const auto& [model, report] = result;
  if (model.fit() == 1 || model.order() == 2) return false;
  const Shape ranks = model.ranks();
  for (Mode mode = 0; mode < model.order(); ++mode) {
    const std::vector<double>& weights = model.singular_values()[mode];
    const Count attainable = std::min<Count>(ranks[mode], cell_count(ranks) / ranks[mode]);
    if (weights[attainable - 1] <= 1e-8 * model.norm()) return true;
  }
  return report.stop_reason == StopReason::tolerance &&
         report.fits.back() - report.fits.front() < 1e-14;
}

// Each column gets noise that is half as long as itself.
std::vector<Matrix> shaken(std::span<const Matrix> factors, Random& random) {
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
  const TensorMemory tensor = x.memory(ranks, context);
  double bytes = tensor.stored + tensor.kernel + tensor.projection + 4 * dense_bytes(ranks);
  for (const Matrix& factor : start) bytes += 3 * dense_bytes(factor.rows(), factor.columns());
  context.require_memory(bytes, fmt::format("HOOI at rank {}", fmt::join(ranks, ",")),
                         "lower the rank");

  const Kernels kernels{x.is_partial() ? nullptr : x.tucker_kernel(context),
                        x.is_partial() ? x.observed_kernel(context) : nullptr};
  Result<Decomposition> best = descend(x, kernels, std::move(start), stopping, context);
  Random random(seed);
  for (int shake = 0; shake < kMostShakes && may_be_at_a_saddle(best); ++shake) {
    Result<Decomposition> next =
        descend(x, kernels, shaken(best.value.factors(), random), stopping, context);
    if (next.value.fit() > best.value.fit() + kLeastGain) best = std::move(next);
  }
  best.report.seconds = stopwatch.seconds();
  return best;
}

Result<Decomposition> hooi(const TensorOperator& x, const HooiOptions& options,
                           const Context& context) {
  const Stopwatch stopwatch;
  require_valid(options.stopping);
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
