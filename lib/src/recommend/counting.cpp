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

template <class Self>
class CountingScorer : public Scorer {
 public:
  explicit CountingScorer(LiveTaggings taggings) : taggings_(std::move(taggings)) {}
  [[nodiscard]] std::shared_ptr<const Scorer> after(const Revision& /*revision*/,
                                                    const LiveTaggings& now) const override {
    return std::make_shared<const Self>(now);
  }

 protected:
  [[nodiscard]] const LiveTaggings& taggings() const { return taggings_; }

 private:
  LiveTaggings taggings_;
};

class Popular final : public CountingScorer<Popular> {
 public:
  using CountingScorer::CountingScorer;
  void score(const Query& /*query*/, TopTags& top) const override {
    taggings().visit_by_popularity([&](Index tag) {
      const double count = taggings().tag_count(tag);
      if (count <= top.threshold()) return false;
      top.offer(tag, count);
      return true;
    });
  }
};

class Mix final : public CountingScorer<Mix> {
 public:
  using CountingScorer::CountingScorer;
  void score(const Query& query, TopTags& top) const override {
    offer_shares(taggings().user_tags(query.user), taggings().item_tags(query.item), top);
  }
  [[nodiscard]] std::vector<Reason> explain(const Query& query, Index tag) const override {
    const SparseRow user = taggings().user_tags(query.user);
    const SparseRow item = taggings().item_tags(query.item);
    return main_reasons(
        {{Reason::Kind::counted, kUser, user.at(tag)},
         {Reason::Kind::counted, kItem, item.at(tag)}},
        {user.at(tag) / std::max(user.sum(), 1.0), item.at(tag) / std::max(item.sum(), 1.0)});
  }
};

// BLL+C (Kowald et al. 2014). The softmax of ln Σ age^-0.5 is each tag's share of those sums.
class Recency final : public CountingScorer<Recency> {
 public:
  using CountingScorer::CountingScorer;
  void score(const Query& query, TopTags& top) const override {
    SparseRow user = taggings().user_tags(query.user);
    const std::vector<double> activations = activations_of(user, taggings().user_posts(query.user));
    user.values = activations;

    SparseRow item = taggings().item_tags(query.item);
    std::vector<double> exponentials(item.values.begin(), item.values.end());
    const double most = item.size() == 0 ? 0 : std::ranges::max(item.values);
    for (double& count : exponentials) count = std::exp(count - most);
    item.values = exponentials;
    offer_shares(user, item, top);
  }

 private:
  // Ages are in seconds, from one second after the user's latest tagging.
  [[nodiscard]] std::vector<double> activations_of(const SparseRow& tags,
                                                   std::span<const Index> posts) const {
    if (!taggings().has_times()) return {tags.values.begin(), tags.values.end()};
    double now = std::numeric_limits<double>::lowest();
    for (const Index post : posts) now = std::max(now, taggings().post(post).time);
    std::vector activations(tags.size(), 0.0);
    for (const Index post : posts) {
      const auto [given, times] = taggings().post_tags(post);
      for (Count k = 0; k < given.size(); ++k)
        activations[tags.find(given[k])] += 1 / std::sqrt(now - times[k] + 1);
    }
    return activations;
  }
};

}  // namespace

ScorerPointer popular_scorer(const RecommenderState& state) {
  return std::make_unique<Popular>(LiveTaggings(*state.taggings));
}
ScorerPointer mix_scorer(const RecommenderState& state) {
  return std::make_unique<Mix>(LiveTaggings(*state.taggings));
}
ScorerPointer recency_scorer(const RecommenderState& state) {
  return std::make_unique<Recency>(LiveTaggings(*state.taggings));
}

}  // namespace cubesvd
