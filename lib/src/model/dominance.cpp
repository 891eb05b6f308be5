#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "base/parallel.hpp"
#include "cubesvd/analysis/components.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/model/model.hpp"

namespace cubesvd {
namespace {

// A component counts as dominated by a label or a cell that holds more than this share of it.
constexpr double kDominantShare = 0.5;

// Messages about the label and the cell that dominate one component. Each is empty if none does.
struct Dominant {
  std::string label;
  std::string cell;
};

Dominant dominant_in(const Model& model, Index j) {
  // In a short mode, such as the measures of a sensor, one label may well be a finding.
  constexpr Index kLeastLabels = 10;
  constexpr double kNegligibleEnergy = 1e-9;
  const Decomposition& result = *model.decomposition;
  Dominant dominant;
  std::vector<std::string> cell;
  double cell_share = 1;
  for (Mode mode = 0; mode < result.order(); ++mode) {
    const bool has_component =
        j < result.ranks()[mode] && result.energy(mode, j) > kNegligibleEnergy;
    const Ranking top = has_component ? top_loadings(result.factor(mode), j, 1) : Ranking{};
    // A loading of a model of counts is a share already. In other models, its square is.
    const double share = top.empty() ? 0 : std::pow(top[0].score, model.counts_events() ? 1 : 2);
    cell_share *= share;
    if (top.empty()) continue;
    cell.push_back(in_quotes(model.modes[mode].shown(top[0].index)));
    if (dominant.label.empty() && model.modes[mode].size() >= kLeastLabels &&
        share > kDominantShare)
      dominant.label = fmt::format("component {} is mostly the {} {}", j + 1,
                                   model.modes[mode].name(), cell.back());
  }
  if (!dominant.label.empty() && cell_share > kDominantShare)
    dominant.cell =
        fmt::format("component {} is mostly the one cell {}", j + 1, fmt::join(cell, ", "));
  return dominant;
}

}  // namespace

std::optional<std::string> describe_dominance(const Model& model) {
  if (model.engine || model.decomposition->norm() == 0) return std::nullopt;
  const Index rank = std::ranges::max(model.decomposition->ranks());
  Count dominated = 0;
  Dominant first;
  std::vector<Dominant> all(rank);
  parallel_for(
      rank, [&](Count j) { all[j] = dominant_in(model, static_cast<Index>(j)); },
      1 + kUsualGrain / std::ranges::max(model.decomposition->shape()));
  for (const Dominant& own : all) {
    dominated += own.label.empty() ? 0 : 1;
    if (first.label.empty()) first.label = own.label;
    if (first.cell.empty()) first.cell = own.cell;
  }
  if (dominated == 0 || (model.counts_events() && first.cell.empty())) return std::nullopt;
  if (model.counts_events())
    return first.cell +
           "; to count rows leave out `value`, and the command outliers lists odd cells";
  return fmt::format(
      "{}{}, since least squares follows the largest entries; {}the command outliers lists odd "
      "cells and labels",
      first.cell.empty() ? first.label : first.cell,
      dominated > 1
          ? fmt::format(", and {} of the {} components are mostly one label", dominated, rank)
          : "",
      model.schema.missing == Missing::ignore ? "" : "for counts use `method=poisson`, and ");
}

}  // namespace cubesvd
