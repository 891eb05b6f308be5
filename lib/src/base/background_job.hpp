#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

namespace cubesvd {

/// Runs `work` at idle priority (SCHED_IDLE) and waits for it to finish. It gets a core only when
/// little else wants one, so it must not take a lock that a thread of normal priority waits for.
void run_when_idle(const std::function<void()>& work);

/// Runs a job on its own thread on request. Requests that arrive during a run cause one more run.
/// After a run the thread rests five times as long as the run took, up to half a minute. A job that
/// throws is retried.
class BackgroundJob {
 public:
  /// @param on_done is called after each run, with the job's exception, or null on success.
  BackgroundJob(std::function<void(std::stop_token)> job,
                std::function<void(std::exception_ptr)> on_done);

  void request();

 private:
  void run(const std::stop_token& stop);

  std::function<void(std::stop_token)> job_;
  std::function<void(std::exception_ptr)> on_done_;
  std::mutex mutex_;
  std::condition_variable_any wakes_;
  bool is_requested_ = false;
  std::jthread thread_;
};

}  // namespace cubesvd
