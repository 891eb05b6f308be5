#include <algorithm>
#include <cmath>
#include <numeric>

#include "cubesvd/decomp/objective.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "decomp/forms/cell_design.hpp"
#include "decomp/forms/factors.hpp"
#include "decomp/objectives/counts.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

// For each component, the events expected in a whole slice of `mode` whose factor row is all ones.
std::vector<double> exposures(const Decomposition& model, Mode mode) {
  std::vector<double> events = model.cp().weights();
  for (Mode other = 0; other < model.order(); ++other) {
    if (other != mode)
      std::ranges::transform(events, column_sums(model.factor(other)), events.begin(),
                             std::multiplies{});
  }
  return events;
}

// Fits the rows of `factor` that follow the model's own, which are those of new labels.
// With all else fixed, the log-likelihood is concave in a row, so expectation-maximisation
// converges to its maximum.
void fit_rows_by_likelihood(const Decomposition& model, const SparseTensor& slices, Mode mode,
                            const RowFitting& /*fitting*/, Matrix& factor, const Context& context) {
  constexpr int kSteps = 300;
  if (std::ranges::any_of(slices.values(), [](double value) { return value < 0; }))
    throw DataError("a Poisson model takes counts, and some values are negative");
  const Count first_new_row = model.factor(mode).rows();
  const std::vector<double> events = exposures(model, mode);
  std::vector<Matrix> factors;
  for (Mode other = 0; other < model.order(); ++other) {
    Matrix& grown = factors.emplace_back(slices.shape()[other], factor.columns());
    std::ranges::copy(model.factor(other).values(), grown.values().begin());
  }
  // The kernel takes no weights, so they go into one of the fixed factors.
  scale_columns(factors[mode == 0 ? 1 : 0], model.cp().weights());
  const auto rows = factors[mode].values().subspan(first_new_row * factor.columns());
  std::ranges::fill(rows, 1.0);
  const auto tensor = make_operator(slices);
  const auto kernel = tensor->cp_kernel(context);
  std::vector<double> ratios(factor.values().size());
  for (int step = 0; step < kSteps; ++step) {
    context.check_stop();
    kernel->ratio_mttkrp(mode, factors, ratios, false);
    for (Count k = 0; k < rows.size(); ++k)
      rows[k] = std::max(
          rows[k] * ratios[first_new_row * factor.columns() + k] / events[k % events.size()],
          kLeastShare);
  }
  std::ranges::copy_backward(rows, factor.values().end());
}

// Half the deviance of each slice, divided by `scale`. The caller chooses `scale` so that sums of
// huge values do not overflow.
SliceLosses deviances(const SparseTensor& x, bool /*is_partial*/, const Decomposition& model,
                      double scale) {
  // A slice's loss starts as the sum of its means, which is the loss if all its counts are 0.
  SliceLosses losses;
  for (Mode mode = 0; mode < x.order(); ++mode) {
    const std::vector<double> events = exposures(model, mode);
    auto& own = losses.emplace_back(x.shape()[mode]);
    for (Count i = 0; i < own.size(); ++i) own[i] = dot(model.factor(mode).row(i), events) / scale;
  }
  const std::vector<double> modelled = values_at(model, x.entries());
  for (Count entry = 0; entry < x.size(); ++entry) {
    const double loss = half_deviance(x.values()[entry], modelled[entry]) - modelled[entry];
    for (Mode mode = 0; mode < x.order(); ++mode)
      losses[mode][x.coordinates(mode)[entry]] += loss / scale;
  }
  return losses;
}

// The share of a constant model's deviance that is explained. Both deviances are halved here.
double deviance_fit(const SparseTensor& x, double loss, double scale) {
  const double mean = std::reduce(x.values().begin(), x.values().end()) / cells_in(x.shape());
  double null_deviance = 0;
  for (const double value : x.values())
    null_deviance += value > 0 ? value * std::log(value / mean) : 0;
  const double events = mean * cells_in(x.shape());
  return null_deviance > kLeastDeviance * events ? 1 - loss * scale / null_deviance : 1;
}

// The mean of -ln p over the events.
double held_out_log_loss(const TensorOperator& held_out, const Decomposition& model,
                         const Context& context) {
  const std::vector<double>& weights = model.cp().weights();
  const CellMap probability =
      smoothed_rates(model, 1 / std::reduce(weights.begin(), weights.end()));
  const auto sums = held_out.sums(
      2,
      [probability](auto cell, double value, auto totals) {
        totals[0] -= value * std::log(probability(cell, 0));
        totals[1] += value;
      },
      context);
  return sums[1] > 0 ? sums[0] / sums[1] : 0;
}

}  // namespace

CellMap smoothed_rates(const Decomposition& model, double multiplier) {
  // No cell may have the rate 0, so the model is mixed with one in which the modes are independent.
  constexpr double kIndependentShare = 0.05;
  // In that second model, each mode's shares are mixed with equal ones, for labels without events.
  constexpr double kMarginalShare = 0.99;
  constexpr double kUniformShare = 0.01;
  const std::vector<double>& weights = model.cp().weights();
  const double total = std::reduce(weights.begin(), weights.end());
  const auto shares = std::make_shared<std::vector<std::vector<double>>>();
  for (const Matrix& rows : model.factors()) {
    auto& own = shares->emplace_back(rows.rows());
    for (Count i = 0; i < own.size(); ++i)
      own[i] = kMarginalShare * dot(rows.row(i), weights) / total +
               kUniformShare / static_cast<double>(own.size());
  }
  return [=, rate = value_plus_model(
                 /*value_weight=*/0, /*model_weight=*/1, cell_design(model, model.order() - 1),
                 model.factors().back())](std::span<const Index> cell, double /*value*/) {
    double independent = total;
    for (Mode mode = 0; mode < cell.size(); ++mode) independent *= (*shares)[mode][cell[mode]];
    return multiplier * std::lerp(rate(cell, 0), independent, kIndependentShare);
  };
}

void require_counts(const TensorOperator& x, const Context& context) {
  const auto sums = x.sums(
      2, [](auto, double value, auto counts) { counts[value < 0 ? 0 : 1] += std::abs(value); },
      context);
  const double negative_total = sums[0];
  const double positive_total = sums[1];
  if (negative_total > 0)
    throw DataError(
        "poisson needs counts, and some values are negative; leave those out, or use `method=cp`");
  if (!(positive_total > 0 && std::isfinite(positive_total)))
    throw DataError("poisson needs counts with a finite sum above 0");
}

const Objective kPoisson{.name = "poisson",
                         .fit_rows = fit_rows_by_likelihood,
                         .slice_losses = deviances,
                         .fit_for = deviance_fit,
                         .held_out_error = held_out_log_loss,
                         .counts_events = true};

}  // namespace cubesvd
