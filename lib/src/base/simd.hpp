#pragma once

namespace cubesvd {

#ifdef __x86_64__
template <class Body>
[[gnu::target("avx512f,avx512vl,fma"), gnu::flatten]] void run_with_avx512(const Body& body) {
  body();
}

template <class Body>
[[gnu::target("avx2,fma"), gnu::flatten]] void run_with_avx2(const Body& body) {
  body();
}
#endif

/// Whether those vectors have 512 bits. Code with wider vector types than its CPU's is very slow.
inline bool has_wide_simd() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx512vl");
#else
  return false;
#endif
}

/// Runs `body`, and all that it inlines, as compiled for the widest vectors that this CPU has.
template <class Body>
void with_widest_simd(const Body& body) {
#ifdef __x86_64__
  if (has_wide_simd()) return run_with_avx512(body);
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return run_with_avx2(body);
#endif
  body();
}

}  // namespace cubesvd
