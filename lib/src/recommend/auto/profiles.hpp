#pragma once

#include <vector>

#include "recommend/live/live_taggings.hpp"

namespace cubesvd {

/// A post with more tags than this says nothing of which tags go together, or of what like users
/// think. To pair its tags would take time that grows with the square of their number.
inline constexpr Count kMostTagsToPair = 200;

/// What the ranker's features need beyond the counts. A profile is a unit vector cut to its few
/// largest entries, so the product of two is a cosine, at a cost that no busy user can raise.
struct Profiles {
  /// It borrows `training`.
  explicit Profiles(const Taggings& training);

  /// Follows a revision that has left the taggings `now`. What would take a pass over all of them
  /// stays: the inverse frequencies, and a known tag's `tag_tags` and `companions`.
  void apply(const Revision& revision, const LiveTaggings& now);

  struct Base;
  std::shared_ptr<const Base> base;
  LiveTaggings taggings;
  /// Profiles over tags.
  PatchedRows user_tags;
  PatchedRows item_tags;
  /// For each tag, the mean profile of its items.
  PatchedRows tag_tags;
  /// Profiles over users.
  PatchedRows item_users;
  /// For each tag, the share of its posts that have each of its most frequent companions.
  PatchedRows companions;
  /// For each tag, how many users gave it.
  PatchedArray<double> tag_users;
  /// For each tag, the share of its uses where another user gave the same item the same tag.
  PatchedArray<double> tag_conformity;
  /// Each user's posts, the latest first. Equal times are in an order that means nothing.
  PatchedLists histories;
  /// For each item, the tags that several users gave it, ascending.
  PatchedLists shared_tags;

 private:
  void apply_to_histories(const Revision& revision, const LiveTaggings& now);
  void apply_to_tags(const Revision& revision, const LiveTaggings& now);
};

}  // namespace cubesvd
