#pragma once

#include <array>
#include <span>

#include "cubesvd/eval/estimate.hpp"
#include "cubesvd/eval/split.hpp"

namespace cubesvd {

inline constexpr Count kListLength = 5;

/// Each is a mean over posts.
struct Metrics {
  /// For the top 1 to the top 5.
  std::array<Estimate, kListLength> precision;
  std::array<Estimate, kListLength> recall;
  /// The harmonic mean of the mean precision and the mean recall.
  std::array<Estimate, kListLength> f1;
  /// Of the top 5.
  Estimate ndcg;
  Estimate mean_average_precision;
  /// The median.
  double query_seconds = 0;
};

/// Asks for one list per post, over all threads.
/// @throws InvalidArgument if there are no posts.
[[nodiscard]] Metrics measure(const Recommender& recommender, std::span<const TestPost> posts,
                              const Context& context = {});

}  // namespace cubesvd
