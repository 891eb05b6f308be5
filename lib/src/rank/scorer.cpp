#include "rank/scorer.hpp"

namespace cubesvd {

Ranking TopAnswers::ranking() && {
  Ranking ranking = std::move(best_).ranking();
  if (ranking.size() >= count_) return ranking;

  std::vector<Index> listed(ranking.size());
  std::ranges::transform(ranking, listed.begin(), &Scored::index);
  std::ranges::sort(listed);
  // The scores must go on falling, and some methods give negative ones.
  const double score = ranking.empty() ? 0 : std::min(0.0, ranking.back().score);
  context_.index.visit_by_popularity(context_.query.mode, [&](Index label) {
    if (may_be_answer(label) && !std::ranges::binary_search(listed, label))
      ranking.push_back({label, score});
    return ranking.size() < count_;
  });
  return ranking;
}

std::vector<Reason> main_reasons(std::vector<Reason> reasons) {
  constexpr Count kMostReasons = 3;
  constexpr double kLeastWeight = 1e-6;
  constexpr double kLeastShareOfStrongest = 0.1;
  if (reasons.empty()) return reasons;
  std::ranges::stable_sort(reasons, std::greater{}, &Reason::weight);
  const double threshold = std::max(kLeastWeight, kLeastShareOfStrongest * reasons[0].weight);
  std::erase_if(reasons, [&](const Reason& reason) { return reason.weight < threshold; });
  reasons.resize(std::min(reasons.size(), kMostReasons));
  return reasons;
}

Reason popularity_reason(const QueryContext& context, Index answer) {
  const Mode mode = context.query.mode;
  return {"it {amount} overall", mode, context.index.totals(mode)[answer]};
}

Reason co_occurrence_reason(const QueryContext& context, Mode given_mode, Index answer) {
  return {"it {amount} with {label}", given_mode, context.answers_with(given_mode).at(answer)};
}

}  // namespace cubesvd
