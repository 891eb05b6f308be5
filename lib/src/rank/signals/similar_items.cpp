#include <cmath>

#include "rank/signals/post_evidence.hpp"

// Whether the user gave the tag to items like this one. Items are alike by their tags, or by who
// tagged them. A higher power of the cosine leaves the say to the most similar items.
namespace cubesvd {
namespace {

void fill_similar_item_share(const QueryContext& context, const Pool& pool,
                             FeatureColumns columns) {
  user_history(context, pool).weighted_share(columns[0], 0.01, [](const UserPost& post) {
    return post.item_similarity * post.item_similarity;
  });
}

void fill_by_item_tags(const QueryContext& context, const Pool& pool, FeatureColumns columns) {
  const auto [very_similar_share, recent_share, greatest, greatest_of_all] = columns.first<4>();
  const auto& history = user_history(context, pool);
  history.weighted_share(very_similar_share, 1e-4, [](const UserPost& post) {
    const double squared = post.item_similarity * post.item_similarity;
    return squared * squared * post.item_similarity;
  });
  history.weighted_share(recent_share, 0.002, [](const UserPost& post) {
    return post.item_similarity * post.item_similarity * post.decay();
  });
  history.maximum(greatest, [](const UserPost& post) { return post.item_similarity; });
  double best = 0;
  for (const UserPost& post : history.posts()) best = std::max(best, post.item_similarity);
  greatest_of_all.set_all(best);
}

void fill_by_taggers(const QueryContext& context, const Pool& pool, FeatureColumns columns) {
  const auto [share, greatest] = columns.first<2>();
  const auto& history = user_history(context, pool);
  history.weighted_share(share, 0.01, [](const UserPost& post) {
    return post.tagger_similarity * post.tagger_similarity;
  });
  history.maximum(greatest, [](const UserPost& post) { return post.tagger_similarity; });
}

std::vector<Explanation> explain_similar_items(const QueryContext& /*context*/, Index /*tag*/,
                                               const FeatureLookup& /*value_of*/) {
  return {{{"it goes with others like {label}", kItem},
           {"similar_item_share", "very_similar_item_share", "recent_similar_item_share",
            "max_item_similarity", "same_taggers_share", "max_tagger_similarity"}}};
}

Signal make_similar_items(const RankingSetup& setup) {
  setup.derived.add<Profiles>(setup.index);
  return {.features = {{{"similar_item_share"}, fill_similar_item_share},
                       {{"very_similar_item_share", "recent_similar_item_share",
                         "max_item_similarity", "max_item_similarity_of_all"},
                        fill_by_item_tags},
                       {{"same_taggers_share", "max_tagger_similarity"}, fill_by_taggers}},
          .explain = explain_similar_items};
}

}  // namespace

SignalRow similar_items_signal() { return {"similar-items", make_similar_items, Task::post_tags}; }

}  // namespace cubesvd
