#include "serve/workers.hpp"

#include "cubesvd/base/limits.hpp"
#include "cubesvd/base/stopwatch.hpp"

namespace cubesvd::app {
namespace {

constexpr Count kMostLongJobs = 16;

// Returns whether the job is done.
bool take_turn(Workers::Job& job) {
  constexpr double kSecondsPerTurn = 0.005;
  const Stopwatch stopwatch;
  std::optional<HttpResponse> response = job.interruption();
  if (!response) {
    do response = job.work();
    while (!response && stopwatch.seconds() < kSecondsPerTurn);
  }
  if (!response) return false;
  // It may hold the last reference to an old model, which is not to be freed under the lock.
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
    (job.is_long && ++long_jobs_ > kMostLongJobs ? waiting_ : ready_).push_back(std::move(job));
  }
  has_job_.notify_one();
}

void Workers::run() {
  exempt_thread_from_cap();
  for (std::unique_lock lock(mutex_);;) {
    has_job_.wait(lock, [&] { return !ready_.empty() || is_ending_; });
    if (ready_.empty()) return;
    Job job = std::move(ready_.front());
    ready_.pop_front();
    lock.unlock();
    const bool is_done = take_turn(job);
    lock.lock();
    if (!is_done) {
      ready_.push_back(std::move(job));
    } else if (job.is_long && long_jobs_-- > kMostLongJobs) {
      ready_.push_back(std::move(waiting_.front()));
      waiting_.pop_front();
    }
  }
}

}  // namespace cubesvd::app
