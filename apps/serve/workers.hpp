#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

#include "serve/http.hpp"

namespace cubesvd::app {

/// The threads that compute answers. Jobs take short turns, so a long one holds up no other.
class Workers {
 public:
  struct Job {
    Work work;
    /// Asked before each turn. A response ends the job in place of its own.
    Work interruption;
    /// Called on a worker's thread.
    std::function<void(HttpResponse)> on_done;
    /// Only a few such jobs are under way at a time, since each gathers a large answer.
    bool is_long = false;
  };

  explicit Workers(int threads);
  /// Waits for the jobs that are left.
  ~Workers();
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;

  void add(Job job);

 private:
  void run();

  std::mutex mutex_;
  std::condition_variable has_job_;
  std::deque<Job> ready_;
  std::deque<Job> waiting_;
  Count long_jobs_ = 0;
  bool is_ending_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace cubesvd::app
