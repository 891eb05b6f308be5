#pragma once

#include "cubesvd/base/random.hpp"
#include "cubesvd/tensor/tensor_operator.hpp"

namespace cubesvd {

/// A hash of the seed and the cell alone, so it is the same on whichever thread or process holds
/// the entry.
[[nodiscard]] inline std::uint64_t cell_hash(std::uint64_t seed, std::span<const Index> cell) {
  for (const Index index : cell) seed = Random(seed, index).next();
  return seed;
}

/// Assigns the known cells to cross-validation folds. If the unknown cells come in runs along a
/// mode, a fold gets whole blocks of about that length (block cross-validation). A single cell
/// between two known neighbours would be far easier to predict than the unknown cells are.
class Folds {
 public:
  static constexpr int kCount = 10;

  Folds(const TensorOperator& x, std::uint64_t seed, const Context& context);

  /// The fold of a cell, from 0 to `kCount` - 1.
  [[nodiscard]] int of(std::span<const Index> cell) const;

 private:
  std::uint64_t seed_;
  Mode block_mode_ = 0;
  Index block_length_ = 1;
};

}  // namespace cubesvd
