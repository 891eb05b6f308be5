#pragma once

#include <functional>
#include <vector>

#include "cubesvd/base/stopwatch.hpp"
#include "cubesvd/base/types.hpp"

namespace cubesvd {

/// Shows how well the library's work would divide among more threads than the machine has.
///
/// While it lives, this thread's calls cut their work for `threads` threads, but run the parts one
/// by one and time each. Give those calls a context of one thread.
class ThreadProfile {
 public:
  /// In seconds.
  struct Times {
    double total = 0;
    /// In which only one thread would have work.
    double serial = 0;
    /// What the threads would need, if memory and waking them cost nothing.
    double critical_path = 0;
    /// Over all cuts: the sum of the largest parts, and of the mean parts.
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

  /// Says that the same work follows once more. A part's size is the least time that it has taken,
  /// since one interruption would make a part of some microseconds the largest.
  void start_again();

  /// The one that watches this thread, or null.
  [[nodiscard]] static ThreadProfile* current();
  [[nodiscard]] Count threads() const { return threads_; }
  void run_parts(Count parts, const std::function<void(Count)>& body);

 private:
  double least_time_of_next_part(double seconds);

  Count threads_;
  ThreadProfile* outer_;
  Stopwatch stopwatch_;
  /// Of the cuts alone.
  Times cuts_;
  /// Of the outermost profile alone: by the order in which the parts ran.
  std::vector<double> least_times_;
  Count parts_run_ = 0;
};

}  // namespace cubesvd
