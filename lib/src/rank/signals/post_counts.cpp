#include "rank/signals/post_evidence.hpp"

// How often the user gave the tag, the item got it, and anyone used it. A share is a share of
// posts.
namespace cubesvd {
namespace {

// The tags of the user or of the item.
struct TagCounts {
  TagCounts(const SparseRow& tag_counts, std::span<const Index> own_posts)
      : tags(tag_counts), posts(static_cast<double>(own_posts.size())), uses(tags.sum()) {
    for (const double uses_of_tag : tags.values) most_uses = std::max(most_uses, uses_of_tag);
  }

  [[nodiscard]] double distinct_per_use() const {
    return static_cast<double>(tags.size()) / (uses + 1);
  }

  SparseRow tags;
  double posts;
  double uses;
  double most_uses = 1;
};

struct UserAndItemCounts {
  explicit UserAndItemCounts(const QueryContext& context)
      : user(context.answers_with(kUser),
             context.index.posts().of_user(context.query.labels[kUser])),
        item(context.answers_with(kItem),
             context.index.posts().of_item(context.query.labels[kItem])) {}

  TagCounts user;
  TagCounts item;
};

const UserAndItemCounts& user_and_item(const QueryContext& context) {
  return context.once<UserAndItemCounts>(context);
}

double share_of_all_posts(const QueryContext& context, Index tag) {
  return context.index.totals(kTag)[tag] / static_cast<double>(context.index.posts().size() + 1);
}

void fill_tag_counts(const TagCounts& counts, const Pool& pool, FeatureColumns columns) {
  const auto [count, share, share_of_top] = columns.first<3>();
  // A pass over the row beats a binary search for each candidate, unless the row is far longer.
  constexpr Count kStepsPerSearch = 16;
  const SparseRow& tags = counts.tags;
  if (tags.size() > kStepsPerSearch * pool.size()) {
    for (Count slot = 0; slot < pool.size(); ++slot) count.set(slot, tags.at(pool.label(slot)));
  } else {
    for (Count k = 0; k < tags.size(); ++k) {
      if (const auto slot = pool.slot_of(tags.indices[k])) count.set(*slot, tags.values[k]);
    }
  }
  for (Count slot = 0; slot < pool.size(); ++slot) {
    share.set(slot, count[slot] / (counts.posts + 0.5));
    share_of_top.set(slot, count[slot] / counts.most_uses);
  }
}

void fill_user_counts(const QueryContext& context, const Pool& pool, FeatureColumns columns) {
  fill_tag_counts(user_and_item(context).user, pool, columns);
}

void fill_item_counts(const QueryContext& context, const Pool& pool, FeatureColumns columns) {
  fill_tag_counts(user_and_item(context).item, pool, columns);
}

// Naive Bayes: P(tag | user) P(tag | item) / P(tag), with both shares smoothed towards P(tag).
void fill_smoothed_product(const QueryContext& context, const Pool& pool, FeatureColumns columns) {
  constexpr double kPseudoPosts = 3;
  constexpr double kLeastShare = 1e-4;
  const auto& [user, item] = user_and_item(context);
  for (Count slot = 0; slot < pool.size(); ++slot) {
    const Index tag = pool.label(slot);
    const double overall = share_of_all_posts(context, tag);
    const double by_user =
        (user.tags.at(tag) + kPseudoPosts * overall) / (user.posts + kPseudoPosts);
    const double on_item =
        (item.tags.at(tag) + kPseudoPosts * overall) / (item.posts + kPseudoPosts);
    columns[0].set(slot, by_user * on_item / (overall + kLeastShare));
  }
}

void fill_tag_share(const QueryContext& context, const Pool& pool, FeatureColumns columns) {
  for (Count slot = 0; slot < pool.size(); ++slot)
    columns[0].set(slot, share_of_all_posts(context, pool.label(slot)));
}

void fill_users_per_use(const QueryContext& context, const Pool& pool, FeatureColumns columns) {
  for (Count slot = 0; slot < pool.size(); ++slot) {
    const Index tag = pool.label(slot);
    columns[0].set(slot,
                   context.index.user_count(kTag, tag) / (context.index.totals(kTag)[tag] + 1));
  }
}

// How much is known of the user and of the item.
void fill_activity(const QueryContext& context, const Pool& /*pool*/, FeatureColumns columns) {
  const auto [user_posts, tags_per_post, user_variety, posts_on_item, item_variety] =
      columns.first<5>();
  const auto& [user, item] = user_and_item(context);
  user_posts.set_all(user.posts);
  tags_per_post.set_all(user.uses / std::max(user.posts, 1.0));
  user_variety.set_all(user.distinct_per_use());
  posts_on_item.set_all(item.posts);
  item_variety.set_all(item.distinct_per_use());
}

void propose_profile_tags(const QueryContext& context, Pool& pool) {
  const AskedPost& asked = asked_post(context);
  pool.add(asked.profiles.user_tags[asked.user].indices);
  pool.add(asked.profiles.item_tags[asked.item].indices);
}

std::vector<Explanation> explain_post_counts(const QueryContext& context, Index tag,
                                             const FeatureLookup& /*value_of*/) {
  return {{co_occurrence_reason(context, kUser, tag),
           {"user_count", "user_share", "user_share_of_top", "decayed_share"}},
          {co_occurrence_reason(context, kItem, tag),
           {"item_count", "item_share", "item_share_of_top", "item_share_in_time"}},
          {popularity_reason(context, tag), {"tag_share"}}};
}

Signal make_post_counts(const RankingSetup& setup) {
  setup.derived.add<Profiles>(setup.index);
  return {{{{"user_count", "user_share", "user_share_of_top"}, fill_user_counts},
           {{"item_count", "item_share", "item_share_of_top"}, fill_item_counts},
           {{"smoothed_product"}, fill_smoothed_product},
           {{"tag_share"}, fill_tag_share},
           {{"tag_users_per_use"}, fill_users_per_use},
           {{"user_posts", "user_tags_per_post", "user_distinct_per_use", "item_posts",
             "item_distinct_per_use"},
            fill_activity}},
          propose_profile_tags,
          explain_post_counts};
}

}  // namespace

SignalRow post_counts_signal() {
  return {.name = "post-counts",
          .make = make_post_counts,
          .task = Task::post_tags,
          .is_required = true};
}

}  // namespace cubesvd
