#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <span>

#include "cubesvd/base/buffer.hpp"
#include "cubesvd/base/context.hpp"

namespace cubesvd {

/// Sets the thread count of this thread's OpenMP regions, and thus of BLAS, to the context's. The
/// destructor restores the caller's setting. Every public function that computes opens such a
/// scope.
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
  /// The items in this range, as a span.
  template <class Items>
  [[nodiscard]] auto of(Items&& items) const {
    return std::span(items).subspan(begin, size());
  }
};

/// The `part`-th of `parts` even pieces of [0, size).
[[nodiscard]] inline Range piece(Count size, Count part, Count parts) {
  return {size * part / parts, size * (part + 1) / parts};
}

/// The default grain size: the fewest items that are worth giving to a thread.
inline constexpr Count kUsualGrain = Count{1} << 14U;

/// How many parts to split `size` items into: at most one per thread, with at least `grain` items
/// in each. The result is at least 1.
[[nodiscard]] Count part_count(Count size, Count grain = kUsualGrain);

/// Runs `body(0)` to `body(parts - 1)` in parallel, and rethrows the exception of the lowest
/// part that threw. Work is tied to the part and never to the thread, so results do not depend
/// on scheduling. Calls may nest: threads that have finished their part then run the inner parts.
void for_each_part(Count parts, const std::function<void(Count)>& body);

/// Runs `body(range)` for even pieces of [0, size), over the threads.
template <class Body>
void for_each_range(Count size, Body body, Count grain = kUsualGrain) {
  const Count parts = part_count(size, grain);
  for_each_part(parts, [&](Count part) { body(piece(size, part, parts)); });
}

/// Runs `body(i)` for each i in [0, size), over the threads.
template <class Body>
void parallel_for(Count size, Body body, Count grain = kUsualGrain) {
  for_each_range(
      size,
      [&](Range range) {
        for (Count i = range.begin; i < range.end; ++i) body(i);
      },
      grain);
}

/// Whether `holds(i)` for each i in [0, size).
template <class Holds>
[[nodiscard]] bool parallel_all(Count size, Holds holds) {
  std::atomic<bool> all = true;
  for_each_range(size, [&](Range range) {
    for (Count i = range.begin; i < range.end; ++i) {
      if (!holds(i)) return all.store(false);
    }
  });
  return all;
}

[[nodiscard]] inline bool are_all_equal(std::span<const double> values) {
  return parallel_all(values.size(), [values](Count i) { return values[i] == values[0]; });
}

/// Copies `more` to the end of `all`.
template <class T>
void parallel_append(Buffer<T>& all, std::span<const T> more) {
  all.resize(all.size() + more.size());
  parallel_for(more.size(),
               [to = all.data() + all.size() - more.size(), more](Count i) { to[i] = more[i]; });
}

}  // namespace cubesvd
