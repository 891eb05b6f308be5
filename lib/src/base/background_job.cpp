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
    // A thread cannot raise its priority again, hence the new thread. If the system refuses the
    // change, the work runs at normal priority.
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
  if (is_requested_) return;
  is_requested_ = true;
  wakes_.notify_one();
}

void BackgroundJob::run(const std::stop_token& stop) {
  constexpr double kRestPerSecondOfWork = 5;
  // In seconds.
  constexpr double kLeastRest = 0.1;
  constexpr double kRestAfterFailure = 5;
  constexpr double kMostRest = 30;

  std::unique_lock lock(mutex_);
  while (wakes_.wait(lock, stop, [&] { return is_requested_; })) {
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
    if (failure) is_requested_ = true;
    const double least_rest = failure ? kRestAfterFailure : kLeastRest;
    const double rest =
        std::clamp(kRestPerSecondOfWork * stopwatch.seconds(), least_rest, kMostRest);
    // Only a stop ends the rest early. A new request does not.
    wakes_.wait_for(lock, stop, std::chrono::duration<double>(rest), [] { return false; });
    if (stop.stop_requested()) return;
  }
}

}  // namespace cubesvd
