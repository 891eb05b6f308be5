#pragma once

#include "rank/index/table_index.hpp"

namespace cubesvd {

/// A post with more tags than this is not used to relate tags or users to each other. Pairing its
/// tags would take time that grows with the square of their number.
inline constexpr Count kMostTagsToPair = 200;

/// What the signals of posts need beyond counts. A profile is a tf-idf vector, cut to its largest
/// entries and scaled to length 1. So the dot product of two profiles is a cosine, and it costs no
/// more for a busy user than for any other.
struct Profiles {
  explicit Profiles(const TableIndex& index);

  /// Follows a write. What would take a pass over all taggings stays as it is: the inverse document
  /// frequencies, and a known tag's `related_tags` and `co_occurring_tags`.
  void apply(const Revision& revision, const TableIndex& before, const TableIndex& after);

  struct Base;
  std::shared_ptr<const Base> base;
  /// The profile over tags of each user, and of each item.
  PatchedRows user_tags;
  PatchedRows item_tags;
  /// The profile over users of each item.
  PatchedRows item_users;
  /// For each tag, the mean profile of the items that have it.
  PatchedRows related_tags;
  /// For each tag, the tags that are most often in its posts, with the share of those posts.
  PatchedRows co_occurring_tags;
  /// For each tag, the share of its uses where another user gave the same item the same tag.
  PatchedArray<double> tag_conformity;
  /// Each user's posts, the latest first. Posts of equal time are in a fixed, meaningless order.
  PatchedLists histories;
  /// For each item, the tags that several users gave it, ascending.
  PatchedLists shared_tags;

 private:
  void apply_to_histories(const Revision& revision, const PostIndex& before,
                          const PostIndex& after);
  void apply_to_tags(const Revision& revision, const TableIndex& before, const TableIndex& after);
  void relate_new_tag(Index tag, Index post, const PostIndex& posts);
};

}  // namespace cubesvd
