#include "cubesvd/tasks/show.hpp"

#include <algorithm>
#include <cmath>

#include "cubesvd/analysis/components.hpp"
#include "cubesvd/data/text.hpp"

namespace cubesvd {
namespace {

// Whether neighbouring rows are alike, as along a wavelength and not along ids.
bool is_smooth(const Matrix& factor) {
  double mean = 0;
  for (Count i = 0; i < factor.rows(); ++i)
    mean += factor(i, 0) / static_cast<double>(factor.rows());
  double steps = 0;
  double spread = 0;
  for (Count i = 1; i < factor.rows(); ++i) {
    steps += std::pow(factor(i, 0) - factor(i - 1, 0), 2);
    spread += std::pow(factor(i, 0) - mean, 2);
  }
  return steps < spread;
}

bool seems_ordered(const Vocabulary& labels, const Matrix& factor) {
  if (labels.size() < 3 || !labels.details().names.empty()) return false;
  if (labels.spec().period || std::ranges::all_of(labels.labels(), is_iso_date)) return true;
  if (!std::ranges::all_of(labels.labels(), is_finite_number)) return false;
  return role_of(labels.name()) == Role::time || is_smooth(factor);
}

std::vector<Ranking> distinctive_lists(const Model& model, Mode mode,
                                       const std::vector<Ranking>& top) {
  std::vector<Ranking> lists(top.size());
  if (!model.counts_events()) return lists;
  for (Count j = 0; j < top.size(); ++j) {
    Ranking own = distinctive_loadings(model.factor(mode), model.decomposition->cp().weights(), j,
                                       top[j].size());
    const Count others = std::ranges::count_if(
        own, [&](const Scored& one) { return std::ranges::count(top[j], one) == 0; });
    // The list is worth showing only if over a third of it differs from the top list.
    if (3 * others > top[j].size()) lists[j] = std::move(own);
  }
  return lists;
}

}  // namespace

Components show(const Model& model, const ShowOptions& options) {
  Components components{model};
  for (Mode mode = 0; mode < model.modes.size(); ++mode) {
    const Matrix& factor = model.factor(mode);
    std::vector<Ranking>& top = components.top.emplace_back();
    for (Count j = 0; j < std::min(options.components, factor.columns()); ++j)
      top.push_back(top_loadings(factor, j, options.labels));
    components.distinctive.push_back(distinctive_lists(model, mode, top));
    components.is_ordered.push_back(seems_ordered(model.modes[mode], factor));
  }
  for (const ModeRef& mode : options.lines) components.is_ordered[mode.in(model.modes)] = true;
  return components;
}

}  // namespace cubesvd
