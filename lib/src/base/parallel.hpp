#pragma once

#include <algorithm>
#include <functional>

#include "cubesvd/base/context.hpp"

namespace cubesvd {

/// Gives this thread's OpenMP regions, and so BLAS, the context's thread count, and restores
/// the caller's setting afterwards. Every public call that computes opens one.
class ThreadScope {
 public:
  explicit ThreadScope(const Context& context);
  ~ThreadScope();
  ThreadScope(const ThreadScope&) = delete;
  ThreadScope& operator=(const ThreadScope&) = delete;

 private:
  int previous_;
};

struct Range {
  Count begin = 0;
  Count end = 0;

  [[nodiscard]] Count size() const { return end - begin; }
};

/// The `part`-th of `parts` even pieces of [0, size).
[[nodiscard]] inline Range piece(Count size, Count part, Count parts) {
  return {size * part / parts, size * (part + 1) / parts};
}

inline constexpr Count kUsualGrain = Count{1} << 14U;

/// How many threads `size` items can keep busy, if each needs `grain` of them to pay.
[[nodiscard]] Count part_count(Count size, Count grain = kUsualGrain);

/// Runs `body(0)` to `body(parts - 1)` side by side, and rethrows the exception of the lowest
/// part that threw. Work is tied to the part and never to the thread, so results do not depend
/// on scheduling. BLAS calls made inside use one thread each.
void for_each_part(Count parts, const std::function<void(Count)>& body);

/// Runs `body(i)` for each i in [0, size), over the threads.
template <class Body>
void parallel_for(Count size, Body body, Count grain = kUsualGrain) {
  const Count parts = part_count(size, grain);
  for_each_part(parts, [&](Count part) {
    const Range range = piece(size, part, parts);
    for (Count i = range.begin; i < range.end; ++i) body(i);
  });
}

}  // namespace cubesvd
