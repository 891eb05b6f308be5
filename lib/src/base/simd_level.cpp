#include "cubesvd/base/simd_level.hpp"

#include <algorithm>
#include <cstdlib>

namespace cubesvd {
namespace {

SimdLevel widest_level() noexcept {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vl")) return SimdLevel::avx512;
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return SimdLevel::avx2;
#endif
  return SimdLevel::baseline;
}

}  // namespace

SimdLevel simd_level() noexcept {
  static const SimdLevel level = [] {
    const char* asked = std::getenv("CUBESVD_SIMD");  // NOLINT(concurrency-mt-unsafe)
    const auto* named = std::ranges::find(kSimdLevelNames, asked != nullptr ? asked : "");
    if (named == kSimdLevelNames.end()) return widest_level();
    return std::min(static_cast<SimdLevel>(named - kSimdLevelNames.begin()), widest_level());
  }();
  return level;
}

}  // namespace cubesvd
