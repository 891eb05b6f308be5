#pragma once

#include <functional>
#include <vector>

#include "cubesvd/base/stopwatch.hpp"
#include "cubesvd/base/types.hpp"

namespace cubesvd {

/// Shows how well the library's work would divide among more threads than the machine has.
///
/// While a profile exists, calls on this thread split their work into parts for `threads` threads,
/// but run the parts one by one and time each. Give those calls a context of one thread.
class ThreadProfile {
 public:
  /// In seconds.
  struct Times {
    double total = 0;
    /// The time during which only one thread would have work.
    double serial = 0;
    /// The wall time on `threads` threads, if memory traffic and waking threads cost nothing.
    double critical_path = 0;
    /// The time of the longest part and of the mean part, each summed over all parallel regions.
    /// Their ratio is the load imbalance.
    double largest_parts = 0;
    double mean_parts = 0;

    void add(const Times& more);
  };

  explicit ThreadProfile(Count threads);
  ~ThreadProfile();
  ThreadProfile(const ThreadProfile&) = delete;
  ThreadProfile& operator=(const ThreadProfile&) = delete;

  /// The times since the last call, or since the start.
  [[nodiscard]] Times take();

  /// Announces a repetition of the same work. Each part counts with its shortest time over the
  /// repetitions, because a single interruption could make a part of a few microseconds the
  /// longest.
  void start_again();

  /// The profile that is active on this thread, or null.
  [[nodiscard]] static ThreadProfile* current();
  [[nodiscard]] Count threads() const { return threads_; }
  /// Runs and times the parts of one parallel region, one after the other.
  void run_parts(Count parts, const std::function<void(Count)>& body);

 private:
  double least_time_of_next_part(double seconds);

  Count threads_;
  ThreadProfile* outer_;
  Stopwatch stopwatch_;
  /// The times of the parallel regions only, without the serial code between them.
  Times cuts_;
  /// The shortest time of each part, in the order of running. Only the outermost profile keeps
  /// these.
  std::vector<double> least_times_;
  Count parts_run_ = 0;
};

}  // namespace cubesvd
