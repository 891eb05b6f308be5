#include <cmath>

#include "analysis/best_of.hpp"
#include "recommend/auto/pool.hpp"

namespace cubesvd {
namespace {

using enum Feature;

constexpr Count kMostItemPosts = 200;
constexpr Count kPopularTags = 10;
constexpr Count kLeadingItemTags = 6;
constexpr Count kMostGivenTags = 30;

void add_item_posts(const Situation& situation, Pool& pool) {
  constexpr double kMonth = 30 * 86'400;
  const auto posts = situation.taggings.item_posts(situation.query.item);
  Features totals;
  for (Count i = 0; i < posts.size(); i += posts.size() / kMostItemPosts + 1) {
    if (posts[i] == situation.own_post) continue;
    const Post post = situation.taggings.post(posts[i]);
    const auto tags = situation.taggings.post_tags(posts[i]).indices;
    if (tags.size() > kMostTagsToPair) continue;
    const double likeness = situation.user.to(situation.profiles.user_tags[post.user]);
    const std::array<std::pair<Feature, double>, 3> weights{
        {{peer_share, likeness * likeness},
         {item_share_in_time,
          1 / (1 + std::abs(post.time - situation.now.value_or(post.time)) / kMonth)},
         {item_with_given, situation.overlap(tags)}}};
    for (const auto& [feature, weight] : weights) add(totals, feature, weight);
    for (const Index tag : tags) {
      Features& features = pool[tag];
      for (const auto& [feature, weight] : weights) add(features, feature, weight);
      raise(features, nearest_peer, likeness);
    }
  }
  pool.divide(peer_share, totals[peer_share] + 0.01);
  pool.divide(item_share_in_time, totals[item_share_in_time] + 0.1);
  pool.divide(item_with_given, totals[item_with_given] + 0.5);
}

void add_related_tags(const Situation& situation, Pool& pool) {
  const Profiles& profiles = situation.profiles;
  const SparseRow item = profiles.item_tags[situation.query.item];
  for (const auto [place, weight] : top_scores(item.values, kLeadingItemTags)) {
    const SparseRow related = profiles.tag_tags[item.indices[place]];
    for (Count k = 0; k < related.size(); ++k)
      add(pool[related.indices[k]], related_to_item, weight * weight * related.values[k]);
  }
  const auto given = std::span(situation.query.given)
                         .first(std::min(situation.query.given.size(), kMostGivenTags));
  for (const Index tag : given) {
    const SparseRow companions = profiles.companions[tag];
    const double uses = situation.taggings.tag_count(tag);
    for (Count k = 0; k < companions.size(); ++k) {
      const double share = companions.values[k] * uses / (uses + 2);
      Features& features = pool[companions.indices[k]];
      add(features, with_given, share / static_cast<double>(given.size()));
      raise(features, most_with_given, share);
    }
  }
}

// The counts of a user's tags, or of an item's.
struct Counts {
  Counts(const SparseRow& tag_counts, std::span<const Index> own_posts)
      : tags(tag_counts), posts(static_cast<double>(own_posts.size())), uses(tags.sum()) {
    for (const double uses_of_tag : tags.values) most = std::max(most, uses_of_tag);
  }

  [[nodiscard]] double distinct_per_use() const {
    return static_cast<double>(tags.size()) / (uses + 1);
  }

  SparseRow tags;
  double posts;
  double uses;
  double most = 1;
};

// A pass over the row beats a search for each candidate, unless the row is far longer.
void copy_counts(const SparseRow& counts, Feature feature, Pool& pool) {
  constexpr Count kStepsPerSearch = 16;
  if (counts.size() > kStepsPerSearch * pool.candidates().size()) {
    for (auto& [tag, features] : pool.candidates())
      features[feature] = static_cast<float>(counts.at(tag));
    return;
  }
  for (Count k = 0; k < counts.size(); ++k) {
    if (Features* features = pool.find(counts.indices[k]))
      (*features)[feature] = static_cast<float>(counts.values[k]);
  }
}

void add_counts(const Situation& situation, const Counts& user, const Counts& item, Pool& pool) {
  const LiveTaggings& taggings = situation.taggings;
  add(pool.common, user_posts, user.posts);
  add(pool.common, user_tags_per_post, user.uses / std::max(user.posts, 1.0));
  add(pool.common, user_distinct_per_use, user.distinct_per_use());
  add(pool.common, item_posts, item.posts);
  add(pool.common, item_distinct_per_use, item.distinct_per_use());
  add(pool.common, given_count, static_cast<double>(situation.query.given.size()));
  add(pool.common, is_known_post, situation.own_post ? 1 : 0);

  copy_counts(user.tags, user_count, pool);
  copy_counts(item.tags, item_count, pool);
  // Looked up in a loop of their own, the misses in the cache overlap.
  for (auto& [tag, features] : pool.candidates())
    features[tag_share] = static_cast<float>(taggings.tag_count(tag) /
                                             static_cast<double>(taggings.post_count() + 1));
  for (auto& [tag, features] : pool.candidates()) {
    add(features, user_share, features[user_count] / (user.posts + 0.5));
    add(features, item_share, features[item_count] / (item.posts + 0.5));
  }
}

void apply(const FeatureMask& mask, Features& features) {
  for (Count k = 0; k < kFeatureCount; ++k) features.values[k] *= mask[k];
}

// These cost too much to compute for the whole pool.
void finish(const Situation& situation, const Counts& user, const Counts& item,
            Candidate& candidate) {
  const Profiles& profiles = situation.profiles;
  const SparseRow related = profiles.tag_tags[candidate.tag];
  const double uses = situation.taggings.tag_count(candidate.tag);
  const double by_user = candidate.features[user_count];
  const double on_item = candidate.features[item_count];
  const double overall = uses / static_cast<double>(situation.taggings.post_count() + 1);
  add(candidate.features, user_share_of_top, by_user / user.most);
  add(candidate.features, item_share_of_top, on_item / item.most);
  add(candidate.features, smoothed_product,
      (by_user + 3 * overall) / (user.posts + 3) * (on_item + 3 * overall) / (item.posts + 3) /
          (overall + 1e-4));
  add(candidate.features, fits_item, situation.item.to(related));
  add(candidate.features, fits_user, situation.user.to(related));
  add(candidate.features, tag_users_per_use, profiles.tag_users[candidate.tag] / (uses + 1));
  add(candidate.features, tag_conformity, profiles.tag_conformity[candidate.tag]);
}

}  // namespace

double prior_of(const Features& f) {
  const double user = 0.4 * f[user_share] + 0.2 * f[fading_share] + 0.4 * f[alike_share];
  const double item = 0.6 * f[item_share] + 0.4 * f[peer_share] + 0.1 * f[related_to_item];
  // These weights are not learned. Saved trees correct this very formula, so a change to it needs
  // a new format version.
  constexpr double kEitherUsesIt = 0.3;
  constexpr double kBothUseIt = 4;
  constexpr double kPopularity = 0.02;
  constexpr double kGoesWithGiven = 0.2;
  constexpr double kLeastOdds = 1e-5;
  const double odds = kEitherUsesIt * (user + item) + kBothUseIt * user * item +
                      kPopularity * f[tag_share] +
                      kGoesWithGiven * (f[with_given] + f[user_with_given]) + kLeastOdds;
  return odds / (1 + odds);
}

Situation::Situation(const Profiles& all_profiles, const Query& asked)
    : profiles(all_profiles),
      taggings(profiles.taggings),
      query(asked),
      user(profiles.user_tags[query.user]),
      item(profiles.item_tags[query.item]) {
  if (!query.user || profiles.histories[query.user].empty()) return;
  if (query.item) own_post = taggings.find_post(*query.user, *query.item);
  now = taggings.post(own_post.value_or(profiles.histories[query.user].front())).time;
}

double Situation::overlap(std::span<const Index> tags) const {
  if (query.given.empty()) return 0;
  const std::span<const Index> given = query.given;
  const auto [few, many] =
      tags.size() < given.size() ? std::pair(tags, given) : std::pair(given, tags);
  const auto both = std::ranges::count_if(
      few, [longer = many](Index tag) { return std::ranges::binary_search(longer, tag); });
  return static_cast<double>(both) / static_cast<double>(query.given.size());
}

std::vector<Candidate> find_candidates(const Profiles& profiles, const FeatureMask& mask,
                                       const Query& query, Count wanted) {
  const Situation situation(profiles, query);
  Pool pool;
  const auto add_popular = [&](Count most, const Allowed& allowed) {
    profiles.taggings.visit_by_popularity([&](Index tag) {
      if (most == 0) return false;
      if (!is_allowed(allowed, tag)) return true;
      pool[tag];
      return --most > 0;
    });
  };
  add_popular(kPopularTags, {});
  for (const SparseRow& own : {profiles.user_tags[query.user], profiles.item_tags[query.item]}) {
    for (const Index tag : own.indices) pool[tag];
  }
  if (!query.allowed.empty()) add_popular(wanted, query.allowed);
  add_item_posts(situation, pool);
  add_related_tags(situation, pool);
  const std::vector<PastTags> history = add_history(situation, pool);
  const LiveTaggings& taggings = profiles.taggings;
  const Counts user(taggings.user_tags(query.user), taggings.user_posts(query.user));
  const Counts item(taggings.item_tags(query.item), taggings.item_posts(query.item));
  add_counts(situation, user, item, pool);

  const bool is_masked = std::ranges::count(mask, 0.0F) > 0;
  // A candidate's place is among all tags, so that its score does not depend on which are allowed.
  BestOf best(query.allowed.empty() ? wanted : pool.candidates().size());
  for (auto& [tag, features] : pool.candidates()) {
    if (is_masked) apply(mask, features);
    add(features, prior, prior_of(features));
    if (features[prior] >= best.threshold() && !std::ranges::binary_search(query.given, tag) &&
        !profiles.taggings.is_gone(tag))
      best.offer({tag, features[prior]});
  }
  std::vector<Candidate> chosen;
  for (double place = 0; const Scored& promising : std::move(best).ranking()) {
    ++place;
    if (chosen.size() == wanted) break;
    if (!is_allowed(query.allowed, promising.index)) continue;
    Candidate& candidate =
        chosen.emplace_back(Candidate{promising.index, *pool.find(promising.index)});
    for (Count k = 0; k < kFeatureCount; ++k) candidate.features.values[k] += pool.common.values[k];
    add(candidate.features, prior_place, place);
    finish(situation, user, item, candidate);
  }
  add_offers(history, chosen);
  for (Candidate& candidate : chosen) apply(mask, candidate.features);
  return chosen;
}

}  // namespace cubesvd
