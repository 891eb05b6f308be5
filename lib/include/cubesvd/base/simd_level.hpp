#pragma once

#include <array>
#include <string_view>

namespace cubesvd {

/// The kernels are compiled from one source for each of these. On Arm the baseline is NEON.
enum class SimdLevel { baseline, avx2, avx512 };

inline constexpr std::array<std::string_view, 3> kSimdLevelNames{"baseline", "avx2", "avx512"};

/// The widest that this CPU has, or a narrower one that `CUBESVD_SIMD` names in the environment.
[[nodiscard]] SimdLevel simd_level() noexcept;

}  // namespace cubesvd
