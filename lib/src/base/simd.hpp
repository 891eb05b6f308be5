#pragma once

#include <array>
#include <span>

#include "cubesvd/base/simd_level.hpp"

namespace cubesvd {

#ifdef __x86_64__
// `flatten` inlines `body` and all that it calls, so that they are compiled for the same target.
template <class Body>
[[gnu::target("avx512f,avx512vl,fma"), gnu::flatten]] void run_with_avx512(const Body& body) {
  body();
}

template <class Body>
[[gnu::target("avx2,fma"), gnu::flatten]] void run_with_avx2(const Body& body) {
  body();
}
#endif

/// Whether `with_widest_simd` uses 512-bit vectors. Check this before using a vector type of that
/// width, which is very slow on a CPU with narrower registers.
inline bool has_wide_simd() { return simd_level() == SimdLevel::avx512; }

/// A dot product for short rows in a hot loop. Unlike `dot`, it can be inlined by
/// `with_widest_simd`.
inline double short_dot(std::span<const double> a, std::span<const double> b) {
  constexpr std::size_t kLanes = 8;
  std::array<double, kLanes> lanes{};
  std::size_t i = 0;
  for (; i + kLanes <= a.size(); i += kLanes) {
    for (std::size_t lane = 0; lane < kLanes; ++lane) lanes[lane] += a[i + lane] * b[i + lane];
  }
  double sum = 0;
  for (; i < a.size(); ++i) sum += a[i] * b[i];
  return sum + ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6])) +
         ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]));
}

/// Runs `body`, and all that it inlines, as compiled for the widest vectors that this CPU has.
template <class Body>
void with_widest_simd(const Body& body) {
#ifdef __x86_64__
  if (has_wide_simd()) return run_with_avx512(body);
  if (simd_level() == SimdLevel::avx2) return run_with_avx2(body);
#endif
  body();
}

}  // namespace cubesvd
