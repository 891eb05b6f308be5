#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

namespace cubesvd {

/// Waits for `work`, which runs only while a core has next to nothing else to do. It must take no
/// lock that a busier thread waits for.
void run_when_idle(const std::function<void()>& work);

/// Runs one job on a thread of its own, whenever it has been requested since it last began. It
/// rests five times as long as it ran, up to half a minute. A job that throws is run again.
class BackgroundJob {
 public:
  /// @param on_done is called after each run, with null or with what it threw.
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
