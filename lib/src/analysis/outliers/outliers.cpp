#include "cubesvd/analysis/outliers.hpp"

#include <fmt/format.h>

#include "analysis/outliers/cross_fit.hpp"
#include "analysis/outliers/residuals.hpp"
#include "analysis/quantile.hpp"
#include "base/parallel.hpp"
#include "cubesvd/analysis/ranking.hpp"
#include "cubesvd/base/stopwatch.hpp"
#include "decomp/methods/rank_plan.hpp"
#include "decomp/objectives/counts.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

// Each vector has one item for each entry.
struct CellScores {
  std::vector<double> expected;
  std::vector<double> scores;
  /// The standard deviation of the model's residuals, before the correction by neighbours.
  std::vector<double> scales;
};

CellScores score_cells(const SparseTensor& x, const CrossFit& fit, const ValueUnits& units) {
  CellScores scored{fit.expected()};
  auto& [expected, scores, scales] = scored;
  scores = residuals_of(x, expected, fit.counts_events());
  scales = residual_scales(x, scores, units.mode,
                           fit.counts_events() ? std::span<const double>{} : expected);
  std::vector<double> errors = scales;
  if (!fit.counts_events()) {
    const Neighbours neighbours = neighbour_corrections(x, scores, scales);
    std::ranges::transform(expected, neighbours.residual, expected.begin(), std::plus{});
    scores = residuals_of(x, expected, false);
    errors = residual_scales(x, scores, units.mode, expected);
    std::ranges::transform(errors, neighbours.spread, errors.begin(),
                           [](double error, double spread) { return std::hypot(error, spread); });
  }
  for (Count entry = 0; entry < x.size(); ++entry)
    scores[entry] = std::abs(scores[entry]) / errors[entry];
  return scored;
}

// The values for the first pass, when there is no model yet. They are clamped to the range between
// two extreme quantiles, widened on each side by its own length.
std::vector<double> winsorized(std::span<const double> given) {
  std::vector values(given.begin(), given.end());
  const double tail = std::min(0.25, 0.005 + 2 / static_cast<double>(values.size()));
  const double low = quantile(values, tail);
  const double high = quantile(values, 1 - tail);
  const double margin = high > low ? high - low : std::abs(high);
  for (double& value : values) value = std::clamp(value, low - margin, high + margin);
  return values;
}

// The values for the second pass. Clear outliers would distort the model near them, so they are
// left out (NaN) or, for counts, lowered to the expected value or the median, whichever is greater.
std::vector<double> without_outliers(const SparseTensor& x, const CellScores& scored,
                                     bool are_counts) {
  // Fewer counts are changed, since their long tail is natural and holds many of the events.
  const Count most = 2 + x.size() / (are_counts ? 1000 : 50);
  std::vector values(x.values().begin(), x.values().end());
  const double ordinary = median(values);
  for (const auto [entry, score] : top_scores(scored.scores, most)) {
    if (score < kPlainOutlierScore) break;
    values[entry] =
        are_counts ? std::min(values[entry], std::max(scored.expected[entry], ordinary)) : NAN;
  }
  return values;
}

// Sums over the entries of one slice: either over all of them, or over those of one unit.
struct SliceTotals {
  double cells = 0;
  double loss = 0;
  double value = 0;
  double user_value = 0;
  double user_expected = 0;
};

std::vector<double> relative_slice_errors(std::span<const SliceTotals> wholes) {
  // Each slice is shrunk towards a score of 1 by this many average cells, so that a tiny slice
  // needs stronger evidence.
  constexpr double kPseudoCells = 5;
  constexpr double kLeastMedianLoss = 0.1;
  std::vector<double> scores;
  for (const SliceTotals& whole : wholes) {
    if (whole.cells > 0) scores.push_back(whole.loss / whole.cells);
  }
  const double median_loss = std::max(median(scores), kLeastMedianLoss);
  scores.clear();
  for (const SliceTotals& whole : wholes)
    scores.push_back(
        std::sqrt((whole.loss / median_loss + kPseudoCells) / (whole.cells + kPseudoCells)));
  return scores;
}

std::vector<OutlyingSlice> score_slices(const SparseTensor& x, Mode mode, const CrossFit& fit,
                                        const CellScores& scored, const ValueUnits& units,
                                        Count listed) {
  const std::vector<double> expected = fit.expected(mode);
  const std::vector<double> residuals = residuals_of(x, expected, fit.counts_events());
  const Count unit_count = units.mode ? x.shape()[*units.mode] : 1;
  std::vector<SliceTotals> parts(x.shape()[mode] * unit_count);
  std::vector<SliceTotals> wholes(x.shape()[mode]);
  Shape cell(x.order());
  for (Count entry = 0; entry < x.size(); ++entry) {
    x.entries().read_cell(entry, cell);
    for (SliceTotals* part :
         {&wholes[cell[mode]],
          &parts[cell[mode] * unit_count + (units.mode ? cell[*units.mode] : 0)]}) {
      ++part->cells;
      part->loss += std::pow(residuals[entry] / scored.scales[entry], 2);
      part->value += x.values()[entry];
      part->user_value += units.to_user(cell, x.values()[entry]);
      part->user_expected += units.to_user(cell, expected[entry]);
    }
  }

  // Missing events show only in the slice's total, since a cell without an entry is not scored.
  const auto totals = fit.counts_events() ? fit.expected_totals(mode) : std::vector<double>{};
  for (Count i = 0; i < totals.size(); ++i) {
    if (totals[i] > 2 * wholes[i].value)
      wholes[i].loss +=
          2 * half_deviance(wholes[i].value, totals[i]) / std::pow(scored.scales[0], 2);
  }
  std::vector<OutlyingSlice> slices;
  for (const auto [index, score] : top_scores(relative_slice_errors(wholes), listed)) {
    const auto own = std::span(parts).subspan(index * unit_count, unit_count);
    const auto worst = std::ranges::max_element(own, {}, &SliceTotals::loss);
    if (worst->cells == 0) continue;
    OutlyingSlice& slice =
        slices.emplace_back(OutlyingSlice{.mode = mode, .index = index, .score = score});
    if (units.mode) slice.unit = static_cast<Index>(worst - own.begin());
    if (totals.empty()) {
      // Measurements are reported as means.
      slice.value = worst->user_value / worst->cells;
      slice.expected = worst->user_expected / worst->cells;
    } else {
      // Counts are reported as sums, with the expected total converted to the user's units.
      slice.value = worst->user_value;
      slice.expected =
          worst->value > 0 ? totals[index] * worst->user_value / worst->value : totals[index];
    }
  }
  return slices;
}

Result<Outliers> find_among_entries(const SparseTensor& x, DecomposeOptions model, Count listed,
                                    const ValueUnits& units, const Context& context) {
  constexpr Index kDefaultRank = 10;
  constexpr Index kLeastSlices = 3;
  // Surplus Poisson components would fit the holes that a held-out fold leaves, so the rank is
  // searched for. Large data needs no search, since it has a use for every component.
  constexpr Count kLeastToSearch = 100;
  constexpr Count kMostToSearch = 50'000;
  if (x.size() < kLeastEntriesForOutliers)
    throw DataError(fmt::format("it takes at least {} entries to tell which are outliers",
                                kLeastEntriesForOutliers));
  const Method& method = method_for(model);
  const bool are_counts = method.objective->counts_events;
  if (are_counts) require_counts(*make_operator(x), context);
  const auto cross_fit = [&](std::span<const double> trusted) {
    DecomposeOptions own = model;
    own.searches_rank =
        own.ranks.empty() && are_counts && x.size() >= kLeastToSearch && x.size() <= kMostToSearch;
    if (own.ranks.empty() && !own.searches_rank)
      own.ranks =
          capped_ranks(x.shape(), method.form,
                       std::clamp<Index>(most_rank(x.shape(), method.form) / 2, 1, kDefaultRank));
    return CrossFit(x, trusted, own, context);
  };
  // The first pass finds the clear outliers, and the second fits the model without them.
  const CellScores first = score_cells(x, cross_fit(winsorized(x.values())), units);
  const CrossFit fit = cross_fit(without_outliers(x, first, are_counts));
  const CellScores scored = score_cells(x, fit, units);

  Outliers found{model.method, fit.ranks()};
  for (Shape cell(x.order()); const auto [entry, score] : top_scores(scored.scores, listed)) {
    x.entries().read_cell(entry, cell);
    found.cells.push_back({cell, units.to_user(cell, x.values()[entry]),
                           units.to_user(cell, scored.expected[entry]), score});
  }
  for (Mode mode = 0; mode < x.order(); ++mode) {
    if (mode != units.mode && x.shape()[mode] >= kLeastSlices)
      std::ranges::copy(score_slices(x, mode, fit, scored, units, listed),
                        std::back_inserter(found.slices));
  }
  std::ranges::stable_sort(found.slices, std::greater{}, &OutlyingSlice::score);
  found.slices.resize(std::min(found.slices.size(), listed));
  return {std::move(found), {}};
}

}  // namespace

void require_valid(const OutlierOptions& options, bool is_partial) {
  const Method& method = method_for(options.model, true);
  if (!method.objective->counts_events && !method.info.accepts("missing=ignore"))
    throw InvalidArgument("outliers are found with the methods cp, hooi and poisson");
  if (options.model.searches_rank || options.model.energy)
    throw InvalidArgument("to find outliers, give `rank` a number or leave it out");
  require_valid(options.model, is_partial || !method.objective->counts_events);
}

Result<Outliers> find_outliers(const SparseTensor& x, bool is_partial,
                               const OutlierOptions& options, const Context& context,
                               const ValueUnits& units) {
  require_valid(options, is_partial);
  const Stopwatch stopwatch;
  const ThreadScope threads(context);

  const bool is_full = !is_partial && is_mostly_filled(x.shape(), x.size());
  DecomposeOptions model = options.model;
  if (model.method.empty()) {
    const bool are_counts =
        x.size() > 0 && std::ranges::min(x.values()) >= 0 && std::ranges::max(x.values()) > 0;
    model.method = is_partial || is_full || !are_counts || model.ridge ? "cp" : "poisson";
  }
  // In mostly filled data, the cells without an entry are zeros that must be scored too.
  Result<Outliers> result = is_full
                                ? find_among_entries(to_sparse(to_dense(x, context), context, NAN),
                                                     model, options.listed, units, context)
                                : find_among_entries(x, model, options.listed, units, context);
  result.report.seconds = stopwatch.seconds();
  return result;
}

}  // namespace cubesvd
