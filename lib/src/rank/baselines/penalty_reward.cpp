#include <cmath>
#include <limits>

#include "rank/methods.hpp"

// After Xu, Fu, Mao and Su (2006). The item's tags are picked one by one. Each pick rewards the
// tags that the item's users gave along with it, and penalises the tags that go with it on all
// items, since those say the same thing.
namespace cubesvd {
namespace {

// For each of the item's tags: the share of the item's posts with the picked tag that have it too,
// less the share of all items with the picked tag that have it too.
std::vector<double> reward_less_penalty(const QueryContext& context, const SparseRow& tags,
                                        Count pick) {
  const Index picked = tags.indices[pick];
  const PostIndex& posts = context.index.posts();
  std::vector change(tags.size(), 0.0);
  for (const Index post : posts.of_item(context.query.labels[kItem])) {
    const auto post_tags = posts.tags(post).indices;
    if (!std::ranges::binary_search(post_tags, picked)) continue;
    for (const Index tag : post_tags) change[tags.find(tag)] += 1 / tags.values[pick];
  }

  const PatchedRows& items_of_tag = context.index.pairs(kTag, kItem);
  const auto items = items_of_tag[picked].indices;
  std::vector<bool> has_picked(context.index.shape()[kItem], false);
  for (const Index item : items) has_picked[item] = true;
  for (Count i = 0; i < tags.size(); ++i) {
    const auto with_both =
        std::ranges::count_if(items_of_tag[tags.indices[i]].indices,
                              [&](Index item) -> bool { return has_picked[item]; });
    change[i] -= static_cast<double>(with_both) / static_cast<double>(items.size());
  }
  return change;
}

class PenaltyReward final : public Scorer {
 public:
  void score(const QueryContext& context, TopAnswers& top) const override {
    const SparseRow tags = context.answers_with(kItem);
    std::vector<double> scores(tags.values.begin(), tags.values.end());
    // Positions in `tags`.
    std::vector<Count> unpicked;
    for (Count i = 0; i < tags.size(); ++i) {
      if (top.may_be_answer(tags.indices[i])) unpicked.push_back(i);
    }
    const auto is_worse = [&](Count a, Count b) {
      if (scores[a] != scores[b]) return scores[a] < scores[b];
      return context.index.is_more_popular(kTag, tags.indices[b], tags.indices[a]);
    };
    double shown_score = std::numeric_limits<double>::max();
    for (Count picks = 0; picks < top.count() && !unpicked.empty(); ++picks) {
      const Count pick = std::ranges::max(unpicked, is_worse);
      std::erase(unpicked, pick);
      // A reward can lift a tag above the one picked before it, and it must still come after.
      const double just_below = std::nextafter(shown_score, std::numeric_limits<double>::lowest());
      shown_score = std::min(scores[pick], just_below);
      top.offer(tags.indices[pick], shown_score);
      const std::vector<double> change = reward_less_penalty(context, tags, pick);
      for (const Count i : unpicked) scores[i] += change[i] * scores[pick];
    }
  }
};

}  // namespace

ScorerPointer penalty_reward_scorer(const RankingSetup& /*setup*/) {
  return std::make_unique<PenaltyReward>();
}

}  // namespace cubesvd
