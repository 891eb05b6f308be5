#pragma once

#include <array>
#include <string_view>

#include "cubesvd/base/types.hpp"

namespace cubesvd {

/// What the ranker knows of a candidate tag for a post. Saved trees refer to these by number and
/// rely on how they are computed, so changing one is a change of the model format.
/// A "share" is a share of posts.
enum class Feature : unsigned {
  // The tag's use by the user, on the item and overall; and how much is known of each.
  prior,
  prior_place,
  user_count,
  user_share,
  user_share_of_top,
  item_count,
  item_share,
  item_share_of_top,
  smoothed_product,
  tag_share,
  tag_users_per_use,
  user_posts,
  user_tags_per_post,
  user_distinct_per_use,
  item_posts,
  item_distinct_per_use,

  // The user's posts nearest in time, and the item's.
  recent_share,
  fading_share,
  latest_share,
  latest_posts,
  posts_since_use,
  time_since_use,
  item_share_in_time,

  // The user's posts on items like this one: by their tags, and by who tagged them.
  alike_share,
  very_alike_share,
  recent_alike_share,
  most_alike,
  most_alike_of_all,
  same_crowd_share,
  most_same_crowd,

  // The item's posts by users like this one.
  peer_share,
  nearest_peer,

  // Whether the user takes up the tags that others gave an item.
  offers,
  offers_taken,
  uses_shared,
  user_conformity,
  tag_conformity,

  // Whether the tag goes with the item's tags, and with the user's.
  related_to_item,
  fits_item,
  fits_user,

  // Whether it goes with the tags that the post has already.
  given_count,
  is_known_post,
  with_given,
  most_with_given,
  user_with_given,
  item_with_given,

  count,
};

inline constexpr auto kFeatureCount = static_cast<Count>(Feature::count);

/// Single precision, which is what XGBoost learns on.
struct Features {
  float& operator[](Feature feature) { return values[static_cast<Count>(feature)]; }
  float operator[](Feature feature) const { return values[static_cast<Count>(feature)]; }

  std::array<float, kFeatureCount> values{};
};

/// 1 for a feature that is used, and 0 for one that is not.
using FeatureMask = std::array<float, kFeatureCount>;

/// The features from `first` up to `end`.
struct Signal {
  std::string_view name;
  Feature first;
  Feature end;
};

inline constexpr std::array<Signal, 6> kSignals{{
    {"recency", Feature::recent_share, Feature::alike_share},
    {"similar-items", Feature::alike_share, Feature::peer_share},
    {"similar-users", Feature::peer_share, Feature::offers},
    {"habits", Feature::offers, Feature::related_to_item},
    {"related-tags", Feature::related_to_item, Feature::given_count},
    {"given-tags", Feature::given_count, Feature::count},
}};

}  // namespace cubesvd
