#pragma once

#include <vector>

#include "cubesvd/recommend/taggings.hpp"

namespace cubesvd {

/// A post with more tags than this says nothing of which tags go together, or of what like users
/// think. To pair its tags would take time that grows with the square of their number.
inline constexpr Count kMostTagsToPair = 200;

/// What the ranker's features need beyond the counts. A profile is a unit vector cut to its few
/// largest entries, so the product of two is a cosine, at a cost that no busy user can raise.
struct Profiles {
  explicit Profiles(const Taggings& training);

  /// The user's posts, the latest first. Equal times are in an order that means nothing.
  [[nodiscard]] std::span<const Index> history(Index user) const {
    const auto offsets = taggings.user_posts().offsets();
    return std::span(histories).subspan(offsets[user], offsets[user + 1] - offsets[user]);
  }

  const Taggings& taggings;
  /// Profiles over tags.
  CsrMatrix user_tags;
  CsrMatrix item_tags;
  /// For each tag, the mean profile of its items.
  CsrMatrix tag_tags;
  /// Profiles over users.
  CsrMatrix item_users;
  /// For each tag, the share of its posts that have each of its most frequent companions.
  CsrMatrix companions;
  /// For each tag, how many users gave it.
  std::vector<double> tag_users;
  /// For each tag, the share of its uses where another user gave the same item the same tag.
  std::vector<double> tag_conformity;
  std::vector<Index> histories;
};

}  // namespace cubesvd
