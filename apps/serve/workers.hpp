#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

#include "serve/http.hpp"

namespace cubesvd::app {

/// The threads that compute answers. Jobs run round-robin in short time slices, so that a long job
/// does not block the others.
class Workers {
 public:
  struct Job {
    Work work;
    /// Called before each time slice. If it returns a response, the job ends with that response.
    Work check_cancelled;
    /// Called on a worker's thread.
    std::function<void(HttpResponse)> on_done;
    /// Only a few long jobs run at a time, because each accumulates a large answer.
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
  /// The long jobs that may not start yet, because too many others are running.
  std::deque<Job> waiting_;
  /// The number of unfinished long jobs, including those in `waiting_`.
  Count long_jobs_ = 0;
  bool is_ending_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace cubesvd::app
