#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace cubesvd {

/// A position along one mode, from 0.
using Index = std::uint32_t;
/// A number of entries, cells or bytes, or an offset into them.
using Count = std::size_t;
/// One of a tensor's modes (axes), numbered from 0.
using Mode = std::size_t;
/// The size of each mode.
using Shape = std::vector<Index>;

static_assert(sizeof(Count) == 8, "cubesvd needs a 64-bit platform");

inline constexpr Mode kMinOrder = 2;
inline constexpr Mode kMaxOrder = 12;
inline constexpr std::uint64_t kDefaultSeed = 1;

}  // namespace cubesvd
