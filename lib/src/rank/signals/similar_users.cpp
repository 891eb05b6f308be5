#include "rank/signals/post_evidence.hpp"

// Whether users like this one gave the item the tag. Users are alike by the tags that they use.
namespace cubesvd {
namespace {

void fill_similar_user_share(const QueryContext& context, const Pool& pool,
                             FeatureColumns columns) {
  item_posts(context, pool).weighted_share(columns[0], 0.01, [](const ItemPost& post) {
    return post.user_similarity * post.user_similarity;
  });
}

void fill_max_user_similarity(const QueryContext& context, const Pool& pool,
                              FeatureColumns columns) {
  item_posts(context, pool).maximum(columns[0], [](const ItemPost& post) {
    return post.user_similarity;
  });
}

void propose_tags_of_item_posts(const QueryContext& context, Pool& pool) {
  for (const ItemPost& post : context.once<ItemPosts>(context).posts) pool.add(post.tags);
}

std::vector<Explanation> explain_similar_users(const QueryContext& /*context*/, Index /*tag*/,
                                               const FeatureLookup& /*value_of*/) {
  return {
      {{"it goes with others like {label}", kUser}, {"similar_user_share", "max_user_similarity"}}};
}

Signal make_similar_users(const RankingSetup& setup) {
  setup.derived.add<Profiles>(setup.index);
  return {{{{"similar_user_share"}, fill_similar_user_share},
           {{"max_user_similarity"}, fill_max_user_similarity}},
          propose_tags_of_item_posts,
          explain_similar_users};
}

}  // namespace

SignalRow similar_users_signal() { return {"similar-users", make_similar_users, Task::post_tags}; }

}  // namespace cubesvd
