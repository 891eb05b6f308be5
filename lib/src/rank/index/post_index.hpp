#pragma once

#include "cubesvd/rank/engine.hpp"
#include "rank/index/patched.hpp"

namespace cubesvd {

/// The tags that one user gave one item.
struct Post {
  Index user = 0;
  Index item = 0;
  /// That of its latest tagging, or 0 if there are no times.
  double time = 0;
};

/// The posts of a table of taggings, by number. A new post gets the next number, and a post that
/// has lost all its tags is in no list. A copy is cheap.
class PostIndex {
 public:
  /// It borrows `rows`.
  explicit PostIndex(const TableRows& rows);

  [[nodiscard]] Count size() const { return size_; }
  [[nodiscard]] bool has_times() const { return has_times_; }

  [[nodiscard, gnu::always_inline]] Post post(Index number) const { return posts_[number]; }
  [[nodiscard]] std::optional<Index> find(Index user, Index item) const;
  /// The values are the times of the taggings, if there are times.
  [[nodiscard, gnu::always_inline]] SparseRow tags(std::optional<Index> post) const {
    return tags_[post];
  }
  /// Sorted by item.
  [[nodiscard]] std::span<const Index> of_user(std::optional<Index> user) const {
    return of_users_[user];
  }
  /// Sorted by user.
  [[nodiscard, gnu::always_inline]] std::span<const Index> of_item(
      std::optional<Index> item) const {
    return of_items_[item];
  }
  /// The entries of the trained rows that a trained post has are those from here to the next
  /// post's.
  [[nodiscard]] Count first_entry(Index post) const;

  void apply(const Revision& revision);

 private:
  struct Base;

  std::shared_ptr<const Base> base_;
  bool has_times_;
  Count size_ = 0;
  Index next_number_ = 0;
  PatchedArray<Post> posts_;
  PatchedRows tags_;
  PatchedLists of_users_;
  PatchedLists of_items_;
};

}  // namespace cubesvd
