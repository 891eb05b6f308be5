#include <cmath>

#include "recommend/auto/pool.hpp"

namespace cubesvd {
namespace {

using enum Feature;

constexpr Count kMostPosts = 300;
constexpr Count kMostTagsOfPost = 50;

struct PastPost {
  Index number = 0;
  double distance = 0;
  /// How many posts are nearer in time. Posts of one time share the middle of their places.
  double place = 0;
};

// The user's posts that are nearest in time to the query, the nearest first.
std::vector<PastPost> past_posts(const Situation& situation) {
  const auto time_of = [&](Index post) { return situation.taggings.post(post).time; };
  auto history = situation.profiles.histories[situation.query.user];
  const Count later = std::ranges::partition_point(
                          history, [&](Index post) { return time_of(post) > *situation.now; }) -
                      history.begin();
  history = history.subspan(later - std::min(later, kMostPosts / 2));
  std::vector<PastPost> past;
  for (const Index post : history.first(std::min(history.size(), kMostPosts))) {
    if (post != situation.own_post)
      past.push_back({post, std::abs(time_of(post) - *situation.now)});
  }
  std::ranges::stable_sort(past, {}, &PastPost::distance);
  for (Count begin = 0, end = 0; begin < past.size(); begin = end) {
    while (end < past.size() && past[end].distance == past[begin].distance) ++end;
    for (Count i = begin; i < end; ++i) past[i].place = static_cast<double>(begin + end - 1) / 2;
  }
  return past;
}

class HistoryReader {
 public:
  HistoryReader(const Situation& situation, Pool& pool)
      : situation_(situation),
        pool_(pool),
        crowd_(situation.profiles.item_users[situation.query.item]) {}

  std::vector<PastTags> read(const std::vector<PastPost>& past) {
    // On large data each row is a miss in the cache. Found in a loop of their own, they overlap.
    std::vector<Rows> rows(past.size());
    std::ranges::transform(past, rows.begin(),
                           [&](const PastPost& post) { return rows_of(post.number); });
    for (Count i = 0; i < past.size(); ++i) {
      const Rows& ahead = rows[std::min(i + 3, past.size() - 1)];
      ahead.item_profile.prefetch();
      ahead.crowd.prefetch();
      prefetch_start(ahead.tags);
      prefetch_start(ahead.shared_tags);
      add_uses(past[i], rows[i], past[i].distance == past.front().distance);
    }

    // A little weight on no post at all keeps one faint likeness from counting as certainty.
    for (const auto& [feature, pseudo_count] : kPseudoCounts)
      pool_.divide(feature, totals_[feature] + pseudo_count);
    pool_.common[latest_posts] = totals_[latest_share];
    add(pool_.common, user_conformity, (shared_uses_ + 0.5) / (possible_uses_ + 1));
    for (auto& [tag, features] : pool_.candidates())
      features[uses_shared] = (features[uses_shared] + 0.5F) / (features[user_count] + 1);
    std::vector<PastTags> tags(rows.size());
    std::ranges::transform(rows, tags.begin(), [](const Rows& post) {
      return PastTags{post.tags, post.item_profile.indices};
    });
    return tags;
  }

 private:
  // Added to the total that each share is divided by, so that little evidence gives a small share.
  static constexpr std::array<std::pair<Feature, double>, 8> kPseudoCounts{
      {{recent_share, 1e-9},
       {fading_share, 1e-9},
       {latest_share, 1e-9},
       {alike_share, 0.01},
       {very_alike_share, 1e-4},
       {recent_alike_share, 0.002},
       {same_crowd_share, 0.01},
       {user_with_given, 0.5}}};

  // What is known of a post and of its item.
  struct Rows {
    std::span<const Index> tags;
    SparseRow item_profile;
    SparseRow crowd;
    std::span<const Index> shared_tags;
    bool has_other_posts = false;
  };

  [[nodiscard]] Rows rows_of(Index post) const {
    const LiveTaggings& taggings = situation_.taggings;
    const Index item = taggings.post(post).item;
    return {taggings.post_tags(post).indices, situation_.profiles.item_tags[item],
            situation_.profiles.item_users[item], situation_.profiles.shared_tags[item],
            taggings.item_posts(item).size() > 1};
  }

  void add_uses(const PastPost& past, const Rows& rows, bool is_latest) {
    const auto tags = rows.tags;
    const double alike = situation_.item.to(rows.item_profile);
    const double crowd = crowd_.to(rows.crowd);
    const double fading = 1 / (2 + past.place);
    // In the order of kPseudoCounts.
    const std::array weights{1 / ((1 + past.place) * (1 + past.place)),
                             fading,
                             is_latest ? 1.0 : 0.0,
                             alike * alike,
                             std::pow(alike, 5),
                             alike * alike * fading,
                             crowd * crowd,
                             situation_.overlap(tags)};
    for (Count k = 0; k < weights.size(); ++k) add(totals_, kPseudoCounts[k].first, weights[k]);
    raise(pool_.common, most_alike_of_all, alike);
    const double nearness = 1 / std::log(past.distance + 2);

    for (const Index tag : tags.first(std::min(tags.size(), kMostTagsOfPost))) {
      Features& features = pool_[tag];
      for (Count k = 0; k < weights.size(); ++k) add(features, kPseudoCounts[k].first, weights[k]);
      raise(features, most_alike, alike);
      raise(features, most_same_crowd, crowd);
      // As reciprocals, so that 0 stands for never.
      raise(features, posts_since_use, 1 / (1 + past.place));
      raise(features, time_since_use, nearness);
      add(features, user_count, 1);
      if (rows.has_other_posts) ++possible_uses_;
      if (!std::ranges::binary_search(rows.shared_tags, tag)) continue;
      ++shared_uses_;
      for (const Feature feature : {offers, offers_taken, uses_shared}) add(features, feature, 1);
    }
  }

  const Situation& situation_;
  Pool& pool_;
  Likeness crowd_;
  Features totals_;
  double shared_uses_ = 0;
  double possible_uses_ = 0;
};

}  // namespace

std::vector<PastTags> add_history(const Situation& situation, Pool& pool) {
  return HistoryReader(situation, pool)
      .read(situation.now ? past_posts(situation) : std::vector<PastPost>{});
}

void add_offers(std::span<const PastTags> history, std::span<Candidate> chosen) {
  IndexMap<Index> places;
  for (Index place = 0; const Candidate& candidate : chosen) places[candidate.tag] = ++place;
  // Place 0 takes the other tags, which spares a branch that cannot be predicted.
  std::vector<int> counts(chosen.size() + 1, 0);
  for (const auto& [own, of_item] : history) {
    for (const Index tag : of_item) ++counts[places.at(tag)];
    const auto [few, many] =
        own.size() < of_item.size() ? std::pair(own, of_item) : std::pair(of_item, own);
    for (const Index tag : few) {
      if (const Index place = places.at(tag); place > 0 && std::ranges::binary_search(many, tag))
        --counts[place];
    }
  }
  for (Count place = 0; auto& [tag, features] : chosen) {
    add(features, offers, counts[++place]);
    features[offers_taken] = (features[offers_taken] + 0.05F) / (features[offers] + 0.5F);
  }
}

}  // namespace cubesvd
