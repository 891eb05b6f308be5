#pragma once

#include <span>
#include <utility>

#include "cubesvd/base/random.hpp"

namespace cubesvd {

/// The Fisher-Yates shuffle. Unlike std::shuffle, it gives one order under every standard library.
template <class T>
void shuffle(std::span<T> items, Random& random) {
  for (Count i = 1; i < items.size(); ++i) std::swap(items[i], items[random.below(i + 1)]);
}

}  // namespace cubesvd
