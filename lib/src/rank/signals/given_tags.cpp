#include "rank/signals/post_evidence.hpp"

// Whether the tag goes with the tags that the post has already: in all posts, in the user's, and in
// the item's.
namespace cubesvd {
namespace {

// With this, one post that has every given tag makes a share of 2/3, and not of 1.
constexpr double kPseudoOverlap = 0.5;

std::span<const Index> given_tags_to_use(const QueryContext& context) {
  constexpr Count kMostGivenTags = 30;
  return std::span(context.present).first(std::min(context.present.size(), kMostGivenTags));
}

void fill_post_so_far(const QueryContext& context, const Pool& /*pool*/, FeatureColumns columns) {
  const auto [given_count, is_known_post] = columns.first<2>();
  given_count.set_all(static_cast<double>(context.present.size()));
  is_known_post.set_all(asked_post(context).number ? 1 : 0);
}

void fill_with_given(const QueryContext& context, const Pool& pool, FeatureColumns columns) {
  constexpr double kPseudoUses = 2;
  const auto [mean_share, greatest_share] = columns.first<2>();
  const std::span<const Index> given = given_tags_to_use(context);
  for (const Index given_tag : given) {
    const SparseRow others = asked_post(context).profiles.co_occurring_tags[given_tag];
    const double uses = context.index.totals(kTag)[given_tag];
    for (Count k = 0; k < others.size(); ++k) {
      const auto slot = pool.slot_of(others.indices[k]);
      if (!slot) continue;
      const double share = others.values[k] * uses / (uses + kPseudoUses);
      mean_share.add(*slot, share / static_cast<double>(given.size()));
      greatest_share.keep_maximum(*slot, share);
    }
  }
}

void fill_user_with_given(const QueryContext& context, const Pool& pool, FeatureColumns columns) {
  const AskedPost& asked = asked_post(context);
  user_history(context, pool).weighted_share(columns[0], kPseudoOverlap, [&](const UserPost& post) {
    return asked.overlap_with(post.all_tags);
  });
}

void fill_item_with_given(const QueryContext& context, const Pool& pool, FeatureColumns columns) {
  const AskedPost& asked = asked_post(context);
  item_posts(context, pool).weighted_share(columns[0], kPseudoOverlap, [&](const ItemPost& post) {
    return asked.overlap_with(post.tags);
  });
}

void propose_co_occurring_tags(const QueryContext& context, Pool& pool) {
  for (const Index given_tag : given_tags_to_use(context))
    pool.add(asked_post(context).profiles.co_occurring_tags[given_tag].indices);
}

std::vector<Explanation> explain_given_tags(const QueryContext& /*context*/, Index /*tag*/,
                                            const FeatureLookup& /*value_of*/) {
  return {{{"it is like others that go with {label}", kTag},
           {"with_given", "max_with_given", "user_with_given", "item_with_given"}}};
}

Signal make_given_tags(const RankingSetup& setup) {
  setup.derived.add<Profiles>(setup.index);
  return {{{{"given_count", "is_known_post"}, fill_post_so_far},
           {{"with_given", "max_with_given"}, fill_with_given},
           {{"user_with_given"}, fill_user_with_given},
           {{"item_with_given"}, fill_item_with_given}},
          propose_co_occurring_tags,
          explain_given_tags};
}

}  // namespace

SignalRow given_tags_signal() { return {"given-tags", make_given_tags, Task::post_tags}; }

}  // namespace cubesvd
