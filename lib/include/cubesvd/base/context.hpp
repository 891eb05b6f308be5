#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <string_view>

#include "cubesvd/base/types.hpp"

namespace cubesvd {

struct Progress {
  /// What is being done, such as "mode 2 of 3".
  std::string_view stage;
  /// The share of the running call that is done, from 0 to 1.
  double fraction = 0;
};

/// The threads and memory that a long call may use, its progress callback, and its stop token.
struct Context {
  static constexpr int kMaxThreads = 1024;

  /// 0 takes `OMP_NUM_THREADS`, or else every core that the container or the scheduler allows.
  int threads = 0;
  /// In bytes. 0 takes 80% of the machine's memory, or of the container's or scheduler's limit.
  Count memory_limit = 0;
  std::stop_token stop;
  /// Called often, and only from the calling thread.
  std::function<void(const Progress&)> on_progress;

  /// @throws InvalidArgument if `threads` is out of range.
  /// @throws LimitExceeded if `ulimit -v` has no room for that many threads.
  [[nodiscard]] int thread_count() const;
  [[nodiscard]] Count memory_budget() const;

  /// @throws LimitExceeded, naming `job` and `advice`, if `bytes` is over the budget.
  void require_memory(double bytes, std::string_view job, std::string_view advice = {}) const;
  /// @throws Cancelled once a stop is requested.
  void check_stop() const;
  /// Reports progress, then checks for a stop.
  void checkpoint(std::string_view stage, double fraction) const;
};

/// A human-readable size, such as "1.5 GiB".
[[nodiscard]] std::string format_bytes(double bytes);

}  // namespace cubesvd
