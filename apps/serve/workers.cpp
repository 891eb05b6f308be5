#include "serve/workers.hpp"

#include "cubesvd/base/limits.hpp"
#include "cubesvd/base/stopwatch.hpp"

namespace cubesvd::app {
namespace {

constexpr Count kMostLongJobs = 16;

// Returns whether the job is done.
bool run_time_slice(Workers::Job& job) {
  constexpr double kSecondsPerSlice = 0.005;
  const Stopwatch stopwatch;
  std::optional<HttpResponse> response = job.check_cancelled();
  if (!response) {
    do response = job.work();
    while (!response && stopwatch.seconds() < kSecondsPerSlice);
  }
  if (!response) return false;
  // The work may hold the last reference to an old model. Free it here, outside the lock.
  job.work = nullptr;
  job.on_done(std::move(*response));
  return true;
}

}  // namespace

Workers::Workers(int threads) {
  for (int i = 0; i < threads; ++i) threads_.emplace_back([this] { run(); });
}

Workers::~Workers() {
  const std::scoped_lock lock(mutex_);
  is_ending_ = true;
  has_job_.notify_all();
}

void Workers::add(Job job) {
  {
    const std::scoped_lock lock(mutex_);
    if (job.is_long) ++long_jobs_;
    if (job.is_long && long_jobs_ > kMostLongJobs) {
      waiting_.push_back(std::move(job));
    } else {
      ready_.push_back(std::move(job));
    }
  }
  has_job_.notify_one();
}

void Workers::run() {
  exempt_thread_from_cap();
  std::unique_lock lock(mutex_);
  while (true) {
    has_job_.wait(lock, [&] { return !ready_.empty() || is_ending_; });
    if (ready_.empty()) return;
    Job job = std::move(ready_.front());
    ready_.pop_front();
    lock.unlock();
    const bool is_done = run_time_slice(job);
    lock.lock();
    if (!is_done) {
      ready_.push_back(std::move(job));
    } else if (job.is_long) {
      --long_jobs_;
      if (!waiting_.empty()) {
        ready_.push_back(std::move(waiting_.front()));
        waiting_.pop_front();
      }
    }
  }
}

}  // namespace cubesvd::app
