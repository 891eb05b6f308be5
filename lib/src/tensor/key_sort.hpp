#pragma once

#include <functional>
#include <span>

#include "cubesvd/base/buffer.hpp"

namespace cubesvd {

struct KeyOrder {
  /// The sorted keys. The buffer has capacity for one more, so that it can be reused for offsets.
  Buffer<Count> keys;
  /// The original position of each sorted key.
  Buffer<Count> positions;
};

/// Writes the keys of the positions from `first` on.
using KeyWriter = std::function<void(Count first, std::span<Count> keys)>;

/// Sorts the positions 0 to `size` by their keys. The sort is stable and parallel.
/// @param ignored_bits how many of the lowest bits of a key do not count.
[[nodiscard]] KeyOrder sort_by_keys(Count size, const KeyWriter& write_keys,
                                    unsigned ignored_bits = 0);

}  // namespace cubesvd
