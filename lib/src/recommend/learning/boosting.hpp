#pragma once

#include "cubesvd/base/context.hpp"
#include "cubesvd/tensor/dense_tensor.hpp"
#include "recommend/learning/examples.hpp"

namespace cubesvd {

/// Grows trees with XGBoost for as long as they help on the validation examples, and returns them
/// as Forest takes them. With too few examples to tell, there are none.
[[nodiscard]] DenseTensor grow_trees(ExampleSets sets, std::uint64_t seed, const Context& context);

}  // namespace cubesvd
