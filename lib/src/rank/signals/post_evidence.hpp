#pragma once

#include "rank/index/profiles.hpp"
#include "rank/signals/profile_lookup.hpp"
#include "rank/signals/signal.hpp"

// What the signals of posts share: the post that wants tags, its user's other posts, and its item's
// other posts. Each is worked out once for a question, through `QueryContext::once`.
namespace cubesvd {

/// Whether an ascending list has the tag. Most lists are short, and a scan without branches is then
/// faster than a binary search.
[[nodiscard]] inline bool has_tag(std::span<const Index> ascending, Index tag) {
  constexpr Count kLongestScan = 64;
  if (ascending.size() > kLongestScan) return std::ranges::binary_search(ascending, tag);
  unsigned matches = 0;
  for (const Index other : ascending) matches += other == tag ? 1 : 0;
  return matches > 0;
}

/// The post that wants tags.
struct AskedPost {
  explicit AskedPost(const QueryContext& context);

  /// The share of the post's own tags that are among `tags`.
  [[nodiscard]] double overlap_with(std::span<const Index> tags) const;

  const PostIndex& posts;
  const Profiles& profiles;
  std::optional<Index> user;
  std::optional<Index> item;
  /// The tags that it has already, ascending.
  std::span<const Index> given;
  /// Set if the data has this post.
  std::optional<Index> number;
  /// The time of this post if the data has it, or else of the user's latest. Recency counts from
  /// here.
  std::optional<double> now;
  ProfileLookup user_profile;
  ProfileLookup item_profile;
};

[[nodiscard]] inline const AskedPost& asked_post(const QueryContext& context) {
  return context.once<AskedPost>(context);
}

/// Another post by the same user.
struct UserPost {
  /// Its first few tags, which are those that count, and all of them.
  std::span<const Index> tags;
  std::span<const Index> all_tags;
  Index item = 0;
  /// How far it is from `AskedPost::now`, in seconds.
  double distance = 0;
  /// How many posts are nearer in time. Posts of one time share the middle of their places.
  double place = 0;
  /// Whether no post is nearer in time.
  bool is_nearest = false;
  /// The cosine of its item and the asked one, by their tags and by who tagged them.
  double item_similarity = 0;
  double tagger_similarity = 0;
  /// The tags of its item's profile.
  std::span<const Index> item_tags;
  /// The tags that several users gave its item.
  std::span<const Index> shared_tags;
  bool has_other_taggers = false;

  /// A weight that falls slowly with the number of posts in between.
  [[nodiscard]] double decay() const { return 1 / (2 + place); }
};

/// The user's posts that are nearest in time, the nearest first.
struct UserHistory {
  using Post = UserPost;
  explicit UserHistory(const QueryContext& context);
  std::vector<UserPost> posts;
};

/// Another user's post on the same item.
struct ItemPost {
  std::span<const Index> tags;
  double time = 0;
  /// The cosine of its user and the asking one, by their tags.
  double user_similarity = 0;
};

/// An even sample of those posts.
struct ItemPosts {
  using Post = ItemPost;
  explicit ItemPosts(const QueryContext& context);
  std::vector<ItemPost> posts;
};

/// The posts of a UserHistory or of ItemPosts, with the slots that their tags have in a pool.
template <class PostList>
class PostsInPool {
 public:
  using Post = typename PostList::Post;

  PostsInPool(const PostList& list, const Pool& pool) : posts_(list.posts) {
    Count most = 0;
    for (const Post& post : posts_) most += post.tags.size();
    slots_.items.resize(most);
    slots_.offsets.reserve(posts_.size() + 1);
    Count kept = 0;
    for (const Post& post : posts_) {
      // Whether a tag is a candidate cannot be predicted. So each slot is written without a branch,
      // and the next one overwrites it if the tag was no candidate.
      for (const Index tag : post.tags) {
        const Index number = pool.number_of(tag);
        slots_.items[kept] = number - 1;
        kept += number > 0 ? 1 : 0;
      }
      slots_.offsets.push_back(kept);
    }
  }

  /// Gives each candidate the weight of the posts that have it, over the weight of all posts.
  /// @param pseudo_weight is added to the latter, so that little evidence gives a small share.
  template <class WeightOf>
  void weighted_share(FeatureColumn share, double pseudo_weight, const WeightOf& weight_of) const {
    float total = 0;
    for (Index number = 0; number < posts_.size(); ++number) {
      const double weight = weight_of(posts_[number]);
      if (weight == 0) continue;
      total += static_cast<float>(weight);
      for (const Index slot : slots_[number]) share.add(slot, weight);
    }
    share.divide_all(total + pseudo_weight);
  }

  /// Gives each candidate the greatest value of the posts that have it.
  template <class ValueOf>
  void maximum(FeatureColumn greatest, const ValueOf& value_of) const {
    for (Index number = 0; number < posts_.size(); ++number) {
      if (slots_[number].empty()) continue;
      const double value = value_of(posts_[number]);
      for (const Index slot : slots_[number]) greatest.keep_maximum(slot, value);
    }
  }

  [[nodiscard]] std::span<const Post> posts() const { return posts_; }

 private:
  std::span<const Post> posts_;
  Lists slots_;
};

[[nodiscard]] inline const PostsInPool<UserHistory>& user_history(const QueryContext& context,
                                                                  const Pool& pool) {
  return pool.once<PostsInPool<UserHistory>>(context.once<UserHistory>(context), pool);
}

[[nodiscard]] inline const PostsInPool<ItemPosts>& item_posts(const QueryContext& context,
                                                              const Pool& pool) {
  return pool.once<PostsInPool<ItemPosts>>(context.once<ItemPosts>(context), pool);
}

}  // namespace cubesvd
