#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "cubesvd/analysis/components.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/model/model.hpp"

namespace cubesvd {

std::optional<std::string> describe_dominance(const Model& model) {
  // In a short mode, such as the measures of a sensor, one label may well be a finding.
  constexpr Index kLeastLabels = 10;
  if (model.predictor || model.decomposition->norm() == 0) return std::nullopt;
  const bool has_shares = model.counts_events();
  const Decomposition& result = *model.decomposition;
  const Index rank = std::ranges::max(result.ranks());
  Count dominated = 0;
  std::string label_example;
  std::string cell_example;
  for (Index j = 0; j < rank; ++j) {
    std::vector<std::string> cell;
    double cell_share = 1;
    bool has_dominant = false;
    for (Mode mode = 0; mode < result.order(); ++mode) {
      const Ranking top = j < result.ranks()[mode] && result.energy(mode, j) > 1e-9
                              ? top_loadings(result.factor(mode), j, 1)
                              : Ranking{};
      const double share = top.empty() ? 0 : std::pow(top[0].score, has_shares ? 1 : 2);
      cell_share *= share;
      if (top.empty()) continue;
      cell.push_back(in_quotes(model.modes[mode].shown(top[0].index)));
      if (model.modes[mode].size() < kLeastLabels || share <= 0.5) continue;
      has_dominant = true;
      if (label_example.empty())
        label_example = fmt::format("component {} is mostly the {} {}", j + 1,
                                    model.modes[mode].name(), cell.back());
    }
    dominated += has_dominant ? 1 : 0;
    if (has_dominant && cell_share > 0.5 && cell_example.empty())
      cell_example =
          fmt::format("component {} is mostly the one cell {}", j + 1, fmt::join(cell, ", "));
  }
  if (dominated == 0 || (has_shares && cell_example.empty())) return std::nullopt;
  if (has_shares)
    return cell_example +
           "; to count rows leave out `value`, and the command outliers lists odd cells";
  return fmt::format(
      "{}{}, since least squares follows the largest entries; {}the command outliers lists odd "
      "cells and labels",
      cell_example.empty() ? label_example : cell_example,
      dominated > 1
          ? fmt::format(", and {} of the {} components are mostly one label", dominated, rank)
          : "",
      model.schema.missing == Missing::ignore ? "" : "for counts use `method=poisson`, and ");
}

}  // namespace cubesvd
