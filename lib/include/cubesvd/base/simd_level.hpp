#pragma once

#include <array>
#include <string_view>

namespace cubesvd {

/// The kernels are compiled from one source for each of these. On Arm the baseline is NEON.
enum class SimdLevel { baseline, avx2, avx512 };

inline constexpr std::array<std::string_view, 3> kSimdLevelNames{"baseline", "avx2", "avx512"};

/// The widest level that this CPU supports. The environment variable `CUBESVD_SIMD` can lower it.
[[nodiscard]] SimdLevel simd_level() noexcept;

}  // namespace cubesvd
