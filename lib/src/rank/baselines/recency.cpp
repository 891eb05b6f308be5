#include <cmath>

#include "rank/baselines/shares.hpp"
#include "rank/methods.hpp"

// BLL+C (Kowald et al. 2014): the softmax of the base-level activations of the user's tags, plus
// the softmax of the item's tag counts. An activation is ln Σ age^-0.5, so its softmax is simply
// each tag's share of those sums.
namespace cubesvd {
namespace {

// Σ age^-0.5 for each of the user's `tags`. Ages are in seconds, from one second after the user's
// latest tagging.
std::vector<double> recency_weights(const SparseRow& tags, const PostIndex& posts,
                                    std::optional<Index> user) {
  if (!posts.has_times()) return {tags.values.begin(), tags.values.end()};
  double latest = std::numeric_limits<double>::lowest();
  for (const Index post : posts.of_user(user)) latest = std::max(latest, posts.post(post).time);
  std::vector weights(tags.size(), 0.0);
  for (const Index post : posts.of_user(user)) {
    const auto [post_tags, times] = posts.tags(post);
    for (Count k = 0; k < post_tags.size(); ++k)
      weights[tags.find(post_tags[k])] += 1 / std::sqrt(latest - times[k] + 1);
  }
  return weights;
}

// The largest count is taken off first, so that nothing overflows.
std::vector<double> exponentials_of(std::span<const double> counts) {
  const double largest = counts.empty() ? 0 : std::ranges::max(counts);
  std::vector<double> exponentials(counts.begin(), counts.end());
  for (double& count : exponentials) count = std::exp(count - largest);
  return exponentials;
}

class RecencyScorer final : public Scorer {
 public:
  void score(const QueryContext& context, TopAnswers& top) const override {
    const SparseRow user = context.answers_with(kUser);
    const SparseRow item = context.answers_with(kItem);
    const std::vector<double> user_weights =
        recency_weights(user, context.index.posts(), context.query.labels[kUser]);
    const std::vector<double> item_weights = exponentials_of(item.values);
    offer_shares(
        std::array{SparseRow(user.indices, user_weights), SparseRow(item.indices, item_weights)},
        top);
  }
};

}  // namespace

ScorerPointer recency_scorer(const RankingSetup& /*setup*/) {
  return std::make_unique<RecencyScorer>();
}

}  // namespace cubesvd
