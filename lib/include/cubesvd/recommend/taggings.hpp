#pragma once

#include <optional>
#include <span>
#include <vector>

#include "cubesvd/data/roles.hpp"
#include "cubesvd/linalg/csr_matrix.hpp"
#include "cubesvd/tensor/sparse_tensor.hpp"

namespace cubesvd {

/// The tags that one user gave one item.
struct Post {
  Index user = 0;
  Index item = 0;
  /// Of its latest tagging; 0 if there are no times.
  double time = 0;
};

/// Who gave which tag to which item and when, indexed in the ways that recommenders ask.
class Taggings {
 public:
  /// Each entry of user x item x tag that is not zero is a tagging.
  /// @param times nothing, or one for each entry.
  /// @throws InvalidArgument unless the order is 3.
  Taggings(const SparseTensor& x, std::span<const double> times, const Context& context = {});

  /// Every value is 1.
  [[nodiscard]] const SparseTensor& tensor() const { return tensor_; }
  [[nodiscard]] const Shape& shape() const { return tensor_.shape(); }
  [[nodiscard]] Count size() const { return tensor_.size(); }
  /// Empty, or one for each tagging.
  [[nodiscard]] std::span<const double> times() const { return times_; }

  /// Sorted by user and item.
  [[nodiscard]] const std::vector<Post>& posts() const { return posts_; }
  [[nodiscard]] std::optional<Index> find_post(Index user, Index item) const;

  /// Its entries are the taggings, in the order of `tensor()`.
  [[nodiscard]] const CsrMatrix& post_tags() const { return post_tags_; }
  [[nodiscard]] const CsrMatrix& user_posts() const { return user_posts_; }
  [[nodiscard]] const CsrMatrix& item_posts() const { return item_posts_; }
  /// How often each user gave each tag.
  [[nodiscard]] const CsrMatrix& user_tags() const { return user_tags_; }
  /// How often each item got each tag.
  [[nodiscard]] const CsrMatrix& item_tags() const { return item_tags_; }

  /// How often each tag is used.
  [[nodiscard]] std::span<const double> tag_counts() const { return tag_counts_; }
  /// All tags, the most used first.
  [[nodiscard]] std::span<const Index> by_popularity() const { return by_popularity_; }
  /// The place of `tag` in that order.
  [[nodiscard]] Index popularity_rank(Index tag) const { return popularity_rank_[tag]; }

  /// The taggings for which `keep` is set, with the same indices.
  [[nodiscard]] Taggings subset(const std::vector<bool>& keep, const Context& context = {}) const;

 private:
  void index_posts();
  void index_tags();

  SparseTensor tensor_;
  Buffer<double> times_;
  std::vector<Post> posts_;
  CsrMatrix post_tags_;
  CsrMatrix user_posts_;
  CsrMatrix item_posts_;
  CsrMatrix user_tags_;
  CsrMatrix item_tags_;
  std::vector<double> tag_counts_;
  std::vector<Index> by_popularity_;
  std::vector<Index> popularity_rank_;
};

}  // namespace cubesvd
