#pragma once

#include <span>

#include "cubesvd/base/types.hpp"

namespace cubesvd {

/// How far two groupings of the same things agree on which pairs belong together: 1 if wholly, and
/// about 0 if no more than by chance (Hubert and Arabie).
[[nodiscard]] double adjusted_rand_index(std::span<const Index> one, std::span<const Index> other);

}  // namespace cubesvd
