#include "rank/signals/post_evidence.hpp"

// Whether the tag is found on the same items as the item's other tags, and as the user's.
namespace cubesvd {
namespace {

// The few tags that weigh most in the item's profile, with their weights.
struct LeadingItemTags {
  explicit LeadingItemTags(const QueryContext& context) {
    constexpr Count kLeadingTags = 6;
    const AskedPost& asked = asked_post(context);
    const SparseRow profile = asked.profiles.item_tags[asked.item];
    for (const auto [place, weight] : top_scores(profile.values, kLeadingTags))
      tags.push_back({profile.indices[place], weight});
  }

  Ranking tags;
};

void fill_related_to_item(const QueryContext& context, const Pool& pool, FeatureColumns columns) {
  const Profiles& profiles = asked_post(context).profiles;
  for (const auto [leading_tag, weight] : context.once<LeadingItemTags>(context).tags) {
    const SparseRow related = profiles.related_tags[leading_tag];
    for (Count k = 0; k < related.size(); ++k) {
      if (const auto slot = pool.slot_of(related.indices[k]))
        columns[0].add(*slot, weight * weight * related.values[k]);
    }
  }
}

void fill_profile_fit(const QueryContext& context, const Pool& pool, FeatureColumns columns) {
  const auto [fits_item, fits_user] = columns.first<2>();
  const AskedPost& asked = asked_post(context);
  for (Count slot = 0; slot < pool.size(); ++slot) {
    const SparseRow related = asked.profiles.related_tags[pool.label(slot)];
    fits_item.set(slot, asked.item_profile.cosine_with(related));
    fits_user.set(slot, asked.user_profile.cosine_with(related));
  }
}

void propose_related_tags(const QueryContext& context, Pool& pool) {
  const Profiles& profiles = asked_post(context).profiles;
  for (const Scored& leading : context.once<LeadingItemTags>(context).tags)
    pool.add(profiles.related_tags[leading.index].indices);
}

std::vector<Explanation> explain_related_tags(const QueryContext& /*context*/, Index /*tag*/,
                                              const FeatureLookup& /*value_of*/) {
  return {{{"it is like others that go with {label}", kItem}, {"related_to_item", "fits_item"}}};
}

Signal make_related_tags(const RankingSetup& setup) {
  setup.derived.add<Profiles>(setup.index);
  return {
      {{{"related_to_item"}, fill_related_to_item}, {{"fits_item", "fits_user"}, fill_profile_fit}},
      propose_related_tags,
      explain_related_tags};
}

}  // namespace

SignalRow related_tags_signal() { return {"related-tags", make_related_tags, Task::post_tags}; }

}  // namespace cubesvd
