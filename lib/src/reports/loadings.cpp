#include "reports/loadings.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "reports/pages/bar_chart.hpp"

namespace cubesvd {
namespace {

// A share from 10% up needs no decimals, nor does one that would print as 0.00%.
int percent_decimals(double share) {
  if (share >= 0.0995 || share < 0.00005) return 0;
  return share >= 0.001 ? 1 : 2;
}

std::string score_text(double score, Scores scores) {
  if (scores == Scores::numbers) return fmt::format("{:#.2g}", score);
  return fmt::format("{:.{}f}%", 100 * score, percent_decimals(score));
}

}  // namespace

Json loadings_json(const Vocabulary& labels, const Ranking& ranking) {
  Json list = Json::array();
  for (const auto [index, score] : ranking)
    list.push_back({{"label", labels.shown(index)}, {"score", score}});
  return list;
}

std::string loadings_text(const Vocabulary& labels, const Ranking& ranking, Scores scores) {
  std::string text;
  for (const auto [index, score] : ranking) {
    if (!text.empty()) text += ", ";
    text += labels.shown(index);
    if (scores != Scores::hidden) text += " (" + score_text(score, scores) + ")";
  }
  return text;
}

std::string loadings_chart(const Vocabulary& labels, const Ranking& ranking, Scores scores) {
  std::vector<Bar> bars;
  for (const auto [index, score] : ranking)
    bars.push_back({labels.shown(index), score, score_text(score, scores)});
  return bar_chart(bars);
}

bool is_flat(const Matrix& factor, Count component) {
  constexpr double kLoadingTolerance = 1e-12;
  // The labels of a mode this short are listed even if their loadings are equal.
  constexpr Count kMostLabelsListed = 10;
  for (Count i = 1; i < factor.rows(); ++i) {
    if (std::abs(factor(i, component) - factor(0, component)) > kLoadingTolerance) return false;
  }
  return factor.rows() > kMostLabelsListed;
}

double share_of_events(const Model& model, Count component) {
  const std::vector<double>& weights = model.decomposition->cp().weights();
  return weights[component] / std::reduce(weights.begin(), weights.end());
}

std::string weight_text(const Model& model, Count component) {
  return model.counts_events()
             ? score_text(share_of_events(model, component), Scores::percentages) + " of the events"
             : fmt::format("weight {:.6g}", model.decomposition->singular_values()[0][component]);
}

}  // namespace cubesvd
