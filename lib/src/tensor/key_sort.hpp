#pragma once

#include <functional>
#include <span>

#include "cubesvd/base/buffer.hpp"

namespace cubesvd {

struct KeyOrder {
  /// It has room for one more.
  Buffer<Count> keys;
  Buffer<Count> positions;
};

/// Writes the keys of the positions from `first` on.
using KeyWriter = std::function<void(Count first, std::span<Count> keys)>;

/// Sorts the positions 0 to `size` by their keys, stably and over the threads.
/// @param ignored_bits how many of the lowest bits of a key do not count.
[[nodiscard]] KeyOrder sort_by_keys(Count size, const KeyWriter& write_keys,
                                    unsigned ignored_bits = 0);

}  // namespace cubesvd
