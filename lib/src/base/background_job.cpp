#include "base/background_job.hpp"

#include <sched.h>

#include <algorithm>
#include <chrono>
#include <future>
#include <utility>

#include "cubesvd/base/stopwatch.hpp"

namespace cubesvd {

void run_when_idle(const std::function<void()>& work) {
  std::async(std::launch::async, [&] {
    // A thread cannot take this back. Where it is refused, the work runs as any other does.
    const sched_param no_priority{};
    ::sched_setscheduler(0, SCHED_IDLE, &no_priority);
    work();
  }).get();
}

BackgroundJob::BackgroundJob(std::function<void(std::stop_token)> job,
                             std::function<void(std::exception_ptr)> on_done)
    : job_(std::move(job)),
      on_done_(std::move(on_done)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void BackgroundJob::request() {
  const std::scoped_lock lock(mutex_);
  if (!std::exchange(is_requested_, true)) wakes_.notify_one();
}

void BackgroundJob::run(const std::stop_token& stop) {
  constexpr double kLeastRest = 0.1;
  constexpr double kRestAfterFailure = 5;
  constexpr double kMostRest = 30;

  for (std::unique_lock lock(mutex_); wakes_.wait(lock, stop, [&] { return is_requested_; });) {
    is_requested_ = false;
    lock.unlock();
    const Stopwatch stopwatch;
    std::exception_ptr failure;
    try {
      job_(stop);
    } catch (...) {
      failure = std::current_exception();
    }
    if (stop.stop_requested()) return;
    if (on_done_) on_done_(failure);
    lock.lock();
    is_requested_ = is_requested_ || failure;
    const double rest =
        std::clamp(5 * stopwatch.seconds(), failure ? kRestAfterFailure : kLeastRest, kMostRest);
    wakes_.wait_for(lock, stop, std::chrono::duration<double>(rest), [] { return false; });
    if (stop.stop_requested()) return;
  }
}

}  // namespace cubesvd
