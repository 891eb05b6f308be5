#pragma once

#include <vector>

#include "cubesvd/data/dataset.hpp"
#include "cubesvd/recommend/recommender.hpp"

// The data sets here are sparse. Those with posts have the modes user, item and tag.
namespace cubesvd {

struct Split {
  Dataset train;
  Dataset test;
};

/// Equal times are ordered by the seed. Without times, all are equal.
/// @throws DataError if either side would be empty, or `temporal` finds no times.
[[nodiscard]] Split split(const Dataset& data, SplitKind kind, std::uint64_t seed = kDefaultSeed,
                          const Context& context = {});

/// A post of the test data, in the indices of the training data.
struct TestPost {
  Query query;
  /// Its tags that training knows, ascending.
  std::vector<Index> known_tags;
  /// All its tags.
  Count tag_count = 0;
};

/// Matches labels. No post or tag is dropped for being unknown.
[[nodiscard]] std::vector<TestPost> test_posts(const Vocabularies& training, const Dataset& test);

}  // namespace cubesvd
