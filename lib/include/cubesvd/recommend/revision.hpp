#pragma once

#include <array>
#include <vector>

#include "cubesvd/base/types.hpp"

namespace cubesvd {

/// One tagging that comes, goes, or gets a later time.
struct TaggingChange {
  /// The user, the item and the tag.
  std::array<Index, 3> cell{};
  /// 1 if it comes, -1 if it goes, and else 0.
  int step = 0;
  double time = 0;
};

/// What one write does to the taggings of a recommender or a predictor.
struct Revision {
  /// With any new labels, which follow the known ones.
  Shape shape;
  /// Sorted by cell, and each cell once. A tagging that comes is absent, and any other is present.
  std::vector<TaggingChange> changes;
};

}  // namespace cubesvd
