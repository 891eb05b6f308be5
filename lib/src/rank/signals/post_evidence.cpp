#include "rank/signals/post_evidence.hpp"

#include <cmath>

namespace cubesvd {
namespace {

// Gives each post its place, where posts at one distance share the middle of theirs.
void assign_places(std::span<UserPost> nearest_first) {
  Count begin = 0;
  while (begin < nearest_first.size()) {
    Count end = begin + 1;
    while (end < nearest_first.size() &&
           nearest_first[end].distance == nearest_first[begin].distance)
      ++end;
    for (UserPost& post : nearest_first.subspan(begin, end - begin)) {
      post.place = static_cast<double>(begin + end - 1) / 2;
      post.is_nearest = begin == 0;
    }
    begin = end;
  }
}

std::vector<UserPost> nearest_posts(const AskedPost& asked, double now) {
  constexpr Count kMostPosts = 300;
  constexpr Count kMostTagsOfPost = 50;
  // Up to half of the posts are later than `now`, and the rest are earlier.
  std::span<const Index> history = asked.profiles.histories[asked.user];
  const auto is_later = [&](Index number) { return asked.posts.post(number).time > now; };
  const Count later = std::ranges::partition_point(history, is_later) - history.begin();
  history = history.subspan(later - std::min(later, kMostPosts / 2));
  history = history.first(std::min(history.size(), kMostPosts));

  std::vector<std::pair<double, Index>> by_distance;
  by_distance.reserve(history.size());
  for (const Index number : history) {
    if (number != asked.number)
      by_distance.emplace_back(std::abs(asked.posts.post(number).time - now), number);
  }
  std::ranges::stable_sort(by_distance, {}, &std::pair<double, Index>::first);

  std::vector<UserPost> posts;
  posts.reserve(by_distance.size());
  for (const auto& [distance, number] : by_distance) {
    const auto tags = asked.posts.tags(number).indices;
    posts.push_back({.tags = tags.first(std::min(tags.size(), kMostTagsOfPost)),
                     .all_tags = tags,
                     .item = asked.posts.post(number).item,
                     .distance = distance});
  }
  assign_places(posts);
  return posts;
}

}  // namespace

AskedPost::AskedPost(const QueryContext& context)
    : posts(context.index.posts()),
      profiles(context.derived.get<Profiles>()),
      user(context.query.labels[kUser]),
      item(context.query.labels[kItem]),
      given(context.present),
      user_profile(profiles.user_tags[user]),
      item_profile(profiles.item_tags[item]) {
  const std::span<const Index> history = profiles.histories[user];
  if (!user || history.empty()) return;
  if (item) number = posts.find(*user, *item);
  now = posts.post(number.value_or(history.front())).time;
}

double AskedPost::overlap_with(std::span<const Index> tags) const {
  if (given.empty()) return 0;
  const std::span<const Index> shorter = tags.size() < given.size() ? tags : given;
  const std::span<const Index> longer = tags.size() < given.size() ? given : tags;
  const auto in_both =
      std::ranges::count_if(shorter, [&](Index tag) { return has_tag(longer, tag); });
  return static_cast<double>(in_both) / static_cast<double>(given.size());
}

UserHistory::UserHistory(const QueryContext& context) {
  const AskedPost& asked = asked_post(context);
  if (!asked.now) return;
  posts = nearest_posts(asked, *asked.now);

  // On large data each row is a cache miss. Looked up in a loop of their own, the misses overlap.
  struct ItemProfiles {
    SparseRow tags;
    SparseRow users;
  };
  const Profiles& profiles = asked.profiles;
  std::vector<ItemProfiles> items;
  items.reserve(posts.size());
  for (UserPost& post : posts) {
    items.push_back({profiles.item_tags[post.item], profiles.item_users[post.item]});
    post.item_tags = items.back().tags.indices;
    post.shared_tags = profiles.shared_tags[post.item];
    post.has_other_taggers = asked.posts.of_item(post.item).size() > 1;
  }

  constexpr Count kPrefetchDistance = 3;
  const ProfileLookup taggers(profiles.item_users[asked.item]);
  for (Count i = 0; i < posts.size(); ++i) {
    const Count ahead = std::min(i + kPrefetchDistance, posts.size() - 1);
    items[ahead].tags.prefetch();
    items[ahead].users.prefetch();
    prefetch_start(posts[ahead].tags);
    prefetch_start(posts[ahead].shared_tags);
    posts[i].item_similarity = asked.item_profile.cosine_with(items[i].tags);
    posts[i].tagger_similarity = taggers.cosine_with(items[i].users);
  }
}

ItemPosts::ItemPosts(const QueryContext& context) {
  constexpr Count kMostPosts = 200;
  const AskedPost& asked = asked_post(context);
  const std::span<const Index> numbers = asked.posts.of_item(asked.item);
  const Count stride = numbers.size() / kMostPosts + 1;
  for (Count i = 0; i < numbers.size(); i += stride) {
    const auto tags = asked.posts.tags(numbers[i]).indices;
    if (numbers[i] == asked.number || tags.size() > kMostTagsToPair) continue;
    const auto [user, item, time] = asked.posts.post(numbers[i]);
    posts.push_back({tags, time, asked.user_profile.cosine_with(asked.profiles.user_tags[user])});
  }
}

}  // namespace cubesvd
