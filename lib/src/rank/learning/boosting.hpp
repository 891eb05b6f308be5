#pragma once

#include "cubesvd/base/context.hpp"
#include "cubesvd/tensor/dense_tensor.hpp"
#include "rank/learning/examples.hpp"

namespace cubesvd {

struct GrownTrees {
  /// As Forest takes them.
  DenseTensor trees;
  /// XGBoost's own log-odds for each validation example, under those trees.
  std::vector<float> validation_log_odds;
};

/// Whether there are enough right answers to learn from, and to tell when to stop.
[[nodiscard]] bool can_grow_trees(const ExampleSets& sets);

/// Grows trees with XGBoost for as long as they help on the validation examples. With too few
/// examples to tell, there are none.
[[nodiscard]] GrownTrees grow_trees(ExampleSets sets, std::uint64_t seed, const Context& context);

}  // namespace cubesvd
