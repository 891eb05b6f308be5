#include <cmath>

#include "recommend/methods.hpp"
#include "recommend/sparse_row.hpp"

// The methods that only count: popular, mix and recency.
namespace cubesvd {
namespace {

// Offers each tag's share of one row plus its share of the other.
void offer_shares(const SparseRow& a, const SparseRow& b, TopTags& top) {
  const double a_sum = a.sum();
  const double b_sum = b.sum();
  for (Count i = 0, j = 0; i < a.size() || j < b.size();) {
    const bool in_a = i < a.size() && (j == b.size() || a.indices[i] <= b.indices[j]);
    const bool in_b = j < b.size() && (i == a.size() || b.indices[j] <= a.indices[i]);
    const Index tag = in_a ? a.indices[i] : b.indices[j];
    const double score = (in_a ? a.values[i++] / a_sum : 0) + (in_b ? b.values[j++] / b_sum : 0);
    top.offer(tag, score);
  }
}

class CountingScorer : public Scorer {
 public:
  explicit CountingScorer(const RecommenderState& state) : taggings_(*state.taggings) {}

 protected:
  [[nodiscard]] const Taggings& taggings() const { return taggings_; }

 private:
  const Taggings& taggings_;
};

class Popular final : public CountingScorer {
 public:
  using CountingScorer::CountingScorer;

  void score(const Query& /*query*/, TopTags& top) const override {
    for (const Index tag : taggings().by_popularity()) {
      if (taggings().tag_counts()[tag] <= top.bar()) break;
      top.offer(tag, taggings().tag_counts()[tag]);
    }
  }
};

class Mix final : public CountingScorer {
 public:
  using CountingScorer::CountingScorer;

  void score(const Query& query, TopTags& top) const override {
    offer_shares({taggings().user_tags(), query.user}, {taggings().item_tags(), query.item}, top);
  }

  [[nodiscard]] std::vector<Reason> explain(const Query& query, Index tag) const override {
    const SparseRow user(taggings().user_tags(), query.user);
    const SparseRow item(taggings().item_tags(), query.item);
    return main_reasons(
        {{Reason::Kind::counted, kUser, user.at(tag)},
         {Reason::Kind::counted, kItem, item.at(tag)}},
        {user.at(tag) / std::max(user.sum(), 1.0), item.at(tag) / std::max(item.sum(), 1.0)});
  }
};

// BLL+C (Kowald et al. 2014). The softmax of ln Σ age^-0.5 is each tag's share of those sums.
class Recency final : public CountingScorer {
 public:
  using CountingScorer::CountingScorer;

  void score(const Query& query, TopTags& top) const override {
    SparseRow user(taggings().user_tags(), query.user);
    const std::vector<double> activations =
        activations_of(user, {taggings().user_posts(), query.user});
    user.values = activations;

    SparseRow item(taggings().item_tags(), query.item);
    std::vector<double> exponentials(item.values.begin(), item.values.end());
    const double most = item.size() == 0 ? 0 : std::ranges::max(item.values);
    for (double& count : exponentials) count = std::exp(count - most);
    item.values = exponentials;
    offer_shares(user, item, top);
  }

 private:
  // Ages are in seconds, from one second after the user's latest tagging.
  [[nodiscard]] std::vector<double> activations_of(const SparseRow& tags,
                                                   const SparseRow& posts) const {
    if (taggings().times().empty() || posts.size() == 0)
      return {tags.values.begin(), tags.values.end()};
    const auto offsets = taggings().post_tags().offsets();
    const Count first = offsets[posts.indices.front()];
    const auto times = taggings().times().subspan(first, offsets[posts.indices.back() + 1] - first);
    const double now = std::ranges::max(times);
    std::vector activations(tags.size(), 0.0);
    for (Count i = 0; i < times.size(); ++i) {
      activations[tags.find(taggings().post_tags().indices()[first + i])] +=
          1 / std::sqrt(now - times[i] + 1);
    }
    return activations;
  }
};

}  // namespace

ScorerPointer popular_scorer(const RecommenderState& state) {
  return std::make_unique<Popular>(state);
}
ScorerPointer mix_scorer(const RecommenderState& state) { return std::make_unique<Mix>(state); }
ScorerPointer recency_scorer(const RecommenderState& state) {
  return std::make_unique<Recency>(state);
}

}  // namespace cubesvd
