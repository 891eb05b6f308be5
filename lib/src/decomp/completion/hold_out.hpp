#pragma once

#include "cubesvd/base/random.hpp"
#include "cubesvd/tensor/tensor_operator.hpp"

namespace cubesvd {

/// A number that depends only on the seed and the cell, and so not on who holds the entry.
[[nodiscard]] inline std::uint64_t cell_hash(std::uint64_t seed, std::span<const Index> cell) {
  for (const Index index : cell) seed = Random(seed, index).next();
  return seed;
}

/// Deals the known cells into folds. Where the unknown cells come in stretches, so do a fold's: a
/// cell between two known neighbours is far easier to fill in than those that are asked for.
class Folds {
 public:
  static constexpr int kCount = 10;

  Folds(const TensorOperator& x, std::uint64_t seed, const Context& context);

  [[nodiscard]] int of(std::span<const Index> cell) const;

 private:
  std::uint64_t seed_;
  Mode along_ = 0;
  Index stretch_ = 1;
};

}  // namespace cubesvd
