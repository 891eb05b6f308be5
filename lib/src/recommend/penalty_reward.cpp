#include <cmath>
#include <limits>

#include "recommend/methods.hpp"
#include "recommend/sparse_row.hpp"

namespace cubesvd {
namespace {

// Xu, Fu, Mao and Su (2006). Picking a tag rewards those that the item's users gave along with
// it, and penalises those that go with it on all items, since they say the same thing.
class PenaltyReward final : public Scorer {
 public:
  explicit PenaltyReward(const Taggings& taggings)
      : taggings_(taggings), tag_items_(transpose(taggings.item_tags())) {}

  void score(const Query& query, TopTags& top) const override {
    const SparseRow tags(taggings_.item_tags(), query.item);
    std::vector<double> scores(tags.values.begin(), tags.values.end());
    std::vector<Count> open;
    for (Count i = 0; i < tags.size(); ++i) {
      if (!top.passes_over(tags.indices[i])) open.push_back(i);
    }
    double shown = std::numeric_limits<double>::max();
    for (Count picks = 0; picks < top.count() && !open.empty(); ++picks) {
      const Count pick = std::ranges::max(open, {}, [&](Count i) {
        return std::pair(scores[i], ~taggings_.popularity_rank(tags.indices[i]));
      });
      std::erase(open, pick);
      // A reward can lift a tag above the one picked before it, and it must still come after.
      shown =
          std::min(scores[pick], std::nextafter(shown, -std::numeric_limits<double>::infinity()));
      top.offer(tags.indices[pick], shown);
      const std::vector<double> change = reward_less_penalty(*query.item, tags, pick);
      for (const Count i : open) scores[i] += change[i] * scores[pick];
    }
  }

 private:
  // Ps(t′ | t; item) - Pa(t′ | t) for each of the item's tags t′, where t is the one picked.
  [[nodiscard]] std::vector<double> reward_less_penalty(Index item, const SparseRow& tags,
                                                        Count pick) const {
    const Index picked = tags.indices[pick];
    std::vector change(tags.size(), 0.0);
    for (const Index post : taggings_.item_posts().indices(item)) {
      const auto given = taggings_.post_tags().indices(post);
      if (!std::ranges::binary_search(given, picked)) continue;
      for (const Index tag : given) change[tags.find(tag)] += 1 / tags.values[pick];
    }
    const auto items = tag_items_.indices(picked);
    std::vector<bool> has_picked(tag_items_.columns(), false);
    for (const Index other : items) has_picked[other] = true;
    for (Count i = 0; i < tags.size(); ++i) {
      const auto both =
          std::ranges::count_if(tag_items_.indices(tags.indices[i]),
                                [&](Index other) -> bool { return has_picked[other]; });
      change[i] -= static_cast<double>(both) / static_cast<double>(items.size());
    }
    return change;
  }

  const Taggings& taggings_;
  CsrMatrix tag_items_;
};

}  // namespace

ScorerPointer penalty_reward_scorer(const RecommenderState& state) {
  return std::make_unique<PenaltyReward>(*state.taggings);
}

}  // namespace cubesvd
