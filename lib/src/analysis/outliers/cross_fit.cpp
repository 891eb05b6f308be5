#include "analysis/outliers/cross_fit.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "cubesvd/linalg/blas.hpp"
#include "cubesvd/linalg/lapack.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "decomp/completion/complete.hpp"
#include "decomp/completion/hold_out.hpp"
#include "decomp/forms/cell_design.hpp"
#include "decomp/forms/factors.hpp"
#include "decomp/objectives/counts.hpp"

namespace cubesvd {
namespace {

constexpr int kFolds = 5;
constexpr double kTrainingShare = 1 - 1.0 / kFolds;

// Clamps each column to the range from its second smallest to its second largest value, plus a
// margin. The margin shrinks with more rows, since an extreme then lies less far out by chance.
void clamp_columns(Matrix& rows) {
  const double relative_margin =
      std::clamp(2.5 / std::sqrt(static_cast<double>(rows.rows())), 0.2, 1.0);
  std::vector<double> column(rows.rows());
  for (Count r = 0; r < rows.columns(); ++r) {
    for (Count i = 0; i < rows.rows(); ++i) column[i] = rows(i, r);
    std::ranges::sort(column);
    const double low = column[1];
    const double high = column[column.size() - 2];
    const double margin = (high - low) * relative_margin;
    for (Count i = 0; i < rows.rows(); ++i)
      rows(i, r) = std::clamp(rows(i, r), low - margin, high + margin);
  }
}

// Like `clamp_columns`, but along the principal axes of the modelled slices. An outlying slice can
// be spread over several signed components, and then stands out in no single column.
void clamp_principal_axes(Matrix& factor, Matrix slice_metric) {
  // Change to coordinates in which the distance between two rows is that between their slices.
  const Eigenpairs metric = symmetric_eigenpairs(std::move(slice_metric));
  std::vector<double> lengths = metric.values;
  for (double& length : lengths)
    length = std::sqrt(std::max(length, 1e-12 * metric.values[0] + 1e-300));
  Matrix slices = multiply(factor, transposed(metric.vectors));
  scale_columns(slices, lengths);
  // Centre the rows, and clamp their principal components.
  const std::vector<double> sums = column_sums(slices);
  const double share = 1 / static_cast<double>(slices.rows());
  for (Count i = 0; i < slices.rows(); ++i) add_scaled(slices.row(i), -share, sums);
  const Matrix axes = symmetric_eigenpairs(gram(transposed(slices))).vectors;
  Matrix coordinates = multiply(slices, transposed(axes));
  clamp_columns(coordinates);
  // Transform back.
  slices = multiply(coordinates, axes);
  for (Count i = 0; i < slices.rows(); ++i) add_scaled(slices.row(i), share, sums);
  for (double& length : lengths) length = 1 / length;
  scale_columns(slices, lengths);
  factor = multiply(slices, metric.vectors);
}

// If the label with the fewest events has under a third of the next label's, scales its row up to
// that label's events. An outage then shows as fewer events than expected.
void raise_quietest(Matrix& shares, std::span<const double> weights) {
  std::vector<double> events(shares.rows());
  for (Count i = 0; i < events.size(); ++i) events[i] = dot(shares.row(i), weights);
  const auto quietest = std::ranges::min_element(events);
  const double fewest = *quietest;
  *quietest = INFINITY;
  const double next = std::ranges::min(events);
  if (3 * fewest < next) scale(shares.row(quietest - events.begin()), next / fewest);
}

Decomposition with_clamped_rows(const Decomposition& model, Mode mode, bool are_shares) {
  constexpr Count kLeastRows = 8;
  std::vector<Matrix> factors(model.factors().begin(), model.factors().end());
  if (factors[mode].rows() < kLeastRows || model.norm() == 0) return model;
  if (are_shares) {
    clamp_columns(factors[mode]);
    raise_quietest(factors[mode], model.cp().weights());
  } else {
    clamp_principal_axes(factors[mode], slice_gram(model, mode));
  }
  return model.with_factors(std::move(factors));
}

}  // namespace

CrossFit::CrossFit(const SparseTensor& x, std::span<const double> trusted, DecomposeOptions options,
                   const Context& context)
    : x_(x), counts_events_(method_for(options).objective->counts_events), folds_(x.size()) {
  constexpr Count kManyEntries = 20'000;
  constexpr int kSweepsPerFold = 15;
  Shape cell(x.order());
  for (Count entry = 0; entry < x.size(); ++entry) {
    x.entries().read_cell(entry, cell);
    folds_[entry] = static_cast<std::uint8_t>(cell_hash(options.seed + 1, cell) % kFolds);
  }
  const Context quiet{context.threads, context.memory_limit, context.stop};
  const auto fit_without = [&](int fold, std::vector<Matrix> start) {
    context.checkpoint("cross-validating", (fold + 1.0) / (kFolds + 1));
    std::vector<bool> keep(x.size());
    for (Count i = 0; i < x.size(); ++i) keep[i] = folds_[i] != fold && !std::isnan(trusted[i]);
    Entries entries = select_entries(x, keep);
    entries.values = select_items(trusted, keep);
    const auto part = make_owning_operator({x.shape(), std::move(entries), quiet}, !counts_events_);
    return counts_events_
               ? decompose(*part, options, quiet, std::move(start))
               : complete(*part, method_for(options).form, options, quiet, std::move(start));
  };

  // A fit to all folds settles the rank and the ridge, and is the warm start of each fold's model.
  constexpr int kNoFold = -1;
  options.stopping = {.tolerance = 1e-4, .max_sweeps = 100};
  options.restarts = x.size() > kManyEntries ? 1 : 3;
  const auto [whole, report] = fit_without(kNoFold, {});
  options.searches_rank = false;
  if (!counts_events_) options.ridge = options.ridge.value_or(report.measures.ridge.value());
  options.stopping.max_sweeps = x.size() > kManyEntries ? kSweepsPerFold : 4 * kSweepsPerFold;
  for (int fold = 0; fold < kFolds; ++fold)
    models_.push_back(fit_without(fold, {whole.factors().begin(), whole.factors().end()}).value);
}

std::vector<double> CrossFit::expected(std::optional<Mode> judged) const {
  std::vector<double> values(x_.size());
  Shape cell(x_.order());
  for (int fold = 0; fold < kFolds; ++fold) {
    const Decomposition model =
        judged ? with_clamped_rows(models_[fold], *judged, counts_events_) : models_[fold];
    const CellMap value_in =
        counts_events_
            ? smoothed_rates(model, 1 / kTrainingShare)
            : value_plus_model(0, 1, cell_design(model, x_.order() - 1), model.factors().back());
    for (Count entry = 0; entry < x_.size(); ++entry) {
      if (folds_[entry] != fold) continue;
      x_.entries().read_cell(entry, cell);
      values[entry] = value_in(cell, 0);
    }
  }
  return values;
}

std::vector<double> CrossFit::expected_totals(Mode judged) const {
  std::vector totals(x_.shape()[judged], 0.0);
  for (const Decomposition& fitted : models_) {
    const Decomposition model = with_clamped_rows(fitted, judged, true);
    for (Count i = 0; i < totals.size(); ++i)
      totals[i] +=
          dot(model.factor(judged).row(i), model.cp().weights()) / (kFolds * kTrainingShare);
  }
  return totals;
}

}  // namespace cubesvd
