#include "decomp/completion/hold_out.hpp"

#include <algorithm>

namespace cubesvd {

Folds::Folds(const TensorOperator& x, std::uint64_t seed, const Context& context) : seed_(seed) {
  constexpr double kTimesChance = 3;
  constexpr Index kLeastBlocksPerFiber = 20;
  for (Mode mode = 0; mode < x.order(); ++mode) {
    const Gaps gaps = x.gaps(mode, context);
    // Skip a mode whose fibers are mostly gaps, or whose gaps are not much longer than random ones.
    if (gaps.cells == 0 || gaps.cells > 2 * gaps.entries ||
        gaps.squares < kTimesChance * gaps.squares_by_chance)
      continue;
    // The length of the gap that an unknown cell is in, on average.
    const Index length = std::min(static_cast<Index>(gaps.squares / gaps.cells),
                                  x.shape()[mode] / kLeastBlocksPerFiber);
    if (length > block_length_) {
      block_mode_ = mode;
      block_length_ = length;
    }
  }
}

int Folds::of(std::span<const Index> cell) const {
  std::array<Index, kMaxOrder> block{};
  std::ranges::copy(cell, block.begin());
  block[block_mode_] /= block_length_;
  return static_cast<int>(cell_hash(seed_, std::span(block).first(cell.size())) % kCount);
}

}  // namespace cubesvd
