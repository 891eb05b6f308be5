#pragma once

#include "cubesvd/recommend/taggings.hpp"
#include "recommend/live/patched.hpp"

namespace cubesvd {

/// Taggings as they are now: a base, which it borrows, and the revisions since. A copy is cheap.
/// A new post gets the next number, and a post that has lost its tags is in no list.
class LiveTaggings {
 public:
  explicit LiveTaggings(const Taggings& base);

  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] Count size() const { return size_; }
  [[nodiscard]] Count post_count() const { return post_count_; }
  [[nodiscard]] bool has_times() const { return !base_->times().empty(); }

  [[nodiscard]] Post post(Index number) const { return posts_[number]; }
  [[nodiscard]] std::optional<Index> find_post(Index user, Index item) const;
  /// The values are the times, if there are any.
  [[nodiscard]] SparseRow post_tags(std::optional<Index> post) const { return post_tags_[post]; }
  /// Sorted by item, and by user.
  [[nodiscard]] std::span<const Index> user_posts(std::optional<Index> user) const {
    return user_posts_[user];
  }
  [[nodiscard]] std::span<const Index> item_posts(std::optional<Index> item) const {
    return item_posts_[item];
  }
  /// How often each tag was given.
  [[nodiscard]] SparseRow user_tags(std::optional<Index> user) const { return user_tags_[user]; }
  [[nodiscard]] SparseRow item_tags(std::optional<Index> item) const { return item_tags_[item]; }

  [[nodiscard, gnu::always_inline]] double tag_count(Index tag) const { return tag_counts_[tag]; }
  /// Whether a revision took its last use.
  [[nodiscard]] bool is_gone(Index tag) const {
    return tag_counts_.has_changed(tag) && tag_count(tag) == 0;
  }
  [[nodiscard]] bool is_more_popular(Index tag, Index other) const {
    return std::pair(-tag_count(tag), tag) < std::pair(-tag_count(other), other);
  }
  /// Calls `visit` with each tag, the most used first, until it returns false.
  template <class Visit>
  void visit_by_popularity(Visit visit) const {
    auto changed = changed_tags_[0];
    for (const Index tag : base_->by_popularity()) {
      if (tag_counts_.has_changed(tag)) continue;
      for (; !changed.empty() && is_more_popular(changed[0], tag); changed = changed.subspan(1)) {
        if (!visit(changed[0])) return;
      }
      if (!visit(tag)) return;
    }
    std::ignore = std::ranges::all_of(changed, visit);
  }

  /// It takes time in proportion to the rows of the labels that change.
  void apply(const Revision& revision);

 private:
  void apply_to_posts(const Revision& revision);

  const Taggings* base_;
  Shape shape_;
  Count size_;
  Count post_count_;
  Index next_post_;
  PatchedArray<Post> posts_;
  PatchedRows post_tags_;
  PatchedLists user_posts_;
  PatchedLists item_posts_;
  PatchedRows user_tags_;
  PatchedRows item_tags_;
  PatchedArray<double> tag_counts_;
  /// One list: the tags whose counts have changed and are above 0, by popularity.
  PatchedLists changed_tags_;
};

}  // namespace cubesvd
