#include "reports/loadings.hpp"

#include <fmt/format.h>

#include "reports/pages/bar_chart.hpp"

namespace cubesvd {

Json loadings_json(const Vocabulary& labels, const Ranking& ranking) {
  Json list = Json::array();
  for (const auto [index, score] : ranking)
    list.push_back({{"label", labels.shown(index)}, {"score", score}});
  return list;
}

std::string loadings_text(const Vocabulary& labels, const Ranking& ranking, bool with_scores) {
  std::string text;
  for (const auto [index, score] : ranking)
    text += (text.empty() ? "" : ", ") + labels.shown(index) +
            (with_scores ? fmt::format(" ({:#.2g})", score) : "");
  return text;
}

std::string loadings_chart(const Vocabulary& labels, const Ranking& ranking, double width) {
  std::vector<Bar> bars;
  for (const auto [index, score] : ranking) bars.push_back({labels.shown(index), score});
  return bar_chart(bars, width);
}

}  // namespace cubesvd
