#include "rank/signals/post_evidence.hpp"

// Whether the user takes up the tags that others gave an item. A tag was *offered* for one of the
// user's posts if others gave it to that item. A use is *shared* if the user then gave it too.
namespace cubesvd {
namespace {

// For each slot, in how many of the user's posts the item's profile has the tag and the post has
// not.
std::vector<int> count_declined_offers(std::span<const UserPost> history, const Pool& pool) {
  // These counts go by `number_of`, whose 0 takes all other tags. That spares a branch that the CPU
  // cannot predict.
  std::vector<int> counts(pool.size() + 1, 0);
  for (const UserPost& post : history) {
    for (const Index tag : post.item_tags) ++counts[pool.number_of(tag)];
    const bool has_fewer_tags = post.all_tags.size() < post.item_tags.size();
    const auto shorter = has_fewer_tags ? post.all_tags : post.item_tags;
    const auto longer = has_fewer_tags ? post.item_tags : post.all_tags;
    for (const Index tag : shorter) {
      const Index number = pool.number_of(tag);
      if (number > 0) counts[number] -= has_tag(longer, tag) ? 1 : 0;
    }
  }
  counts.erase(counts.begin());
  return counts;
}

void fill_habits(const QueryContext& context, const Pool& pool, FeatureColumns columns) {
  const auto [times_offered, adoption_rate, shared_use_rate, user_conformity, tag_conformity] =
      columns.first<5>();
  const std::vector<UserPost>& history = context.once<UserHistory>(context).posts;
  std::vector<float> uses(pool.size(), 0);
  std::vector<float> shared_uses(pool.size(), 0);
  double all_shared_uses = 0;
  double uses_on_items_of_others = 0;
  for (const UserPost& post : history) {
    if (post.has_other_taggers) uses_on_items_of_others += static_cast<double>(post.tags.size());
    for (const Index tag : post.tags) {
      const bool is_shared = has_tag(post.shared_tags, tag);
      if (is_shared) ++all_shared_uses;
      const auto slot = pool.slot_of(tag);
      if (!slot) continue;
      ++uses[*slot];
      if (is_shared) ++shared_uses[*slot];
    }
  }

  // The constants smooth each rate, for a tag or a user with little history.
  user_conformity.set_all((all_shared_uses + 0.5) / (uses_on_items_of_others + 1));
  const std::vector<int> declined = count_declined_offers(history, pool);
  const Profiles& profiles = asked_post(context).profiles;
  for (Count slot = 0; slot < pool.size(); ++slot) {
    const float offers = shared_uses[slot] + static_cast<float>(declined[slot]);
    times_offered.set(slot, offers);
    adoption_rate.set(slot, (shared_uses[slot] + 0.05F) / (offers + 0.5F));
    shared_use_rate.set(slot, (shared_uses[slot] + 0.5F) / (uses[slot] + 1));
    tag_conformity.set(slot, profiles.tag_conformity[pool.label(slot)]);
  }
}

std::vector<Explanation> explain_habits(const QueryContext& /*context*/, Index /*tag*/,
                                        const FeatureLookup& value_of) {
  if (value_of("item_count") == 0 || value_of("adoption_rate") < 0.5) return {};
  return {{{"the user often takes up this tag where others gave it"},
           {"user_conformity", "adoption_rate"}}};
}

Signal make_habits(const RankingSetup& setup) {
  setup.derived.add<Profiles>(setup.index);
  return {.features = {{{"times_offered", "adoption_rate", "shared_use_rate", "user_conformity",
                         "tag_conformity"},
                        fill_habits}},
          .explain = explain_habits};
}

}  // namespace

SignalRow habits_signal() { return {"habits", make_habits, Task::post_tags}; }

}  // namespace cubesvd
