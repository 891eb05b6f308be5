#include "reports/loadings.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "reports/pages/bar_chart.hpp"

namespace cubesvd {
namespace {

std::string score_text(double score, Scores scores) {
  if (scores == Scores::numbers) return fmt::format("{:#.2g}", score);
  return fmt::format("{:.{}f}%", 100 * score,
                     score >= 0.0995 || score < 0.00005 ? 0
                     : score >= 0.001                   ? 1
                                                        : 2);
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
  for (const auto [index, score] : ranking)
    text += (text.empty() ? "" : ", ") + labels.shown(index) +
            (scores == Scores::hidden ? "" : " (" + score_text(score, scores) + ")");
  return text;
}

std::string loadings_chart(const Vocabulary& labels, const Ranking& ranking, Scores scores) {
  std::vector<Bar> bars;
  for (const auto [index, score] : ranking)
    bars.push_back({labels.shown(index), score, score_text(score, scores)});
  return bar_chart(bars);
}

bool is_flat(const Matrix& factor, Count component) {
  for (Count i = 1; i < factor.rows(); ++i) {
    if (std::abs(factor(i, component) - factor(0, component)) > 1e-12) return false;
  }
  return factor.rows() > 10;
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
