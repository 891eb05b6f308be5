#include "cubesvd/base/thread_profile.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace cubesvd {
namespace {

thread_local ThreadProfile* active_thread_profile = nullptr;

}  // namespace

void ThreadProfile::Times::add(const Times& more) {
  total += more.total;
  serial += more.serial;
  critical_path += more.critical_path;
  largest_parts += more.largest_parts;
  mean_parts += more.mean_parts;
}

ThreadProfile::ThreadProfile(Count threads)
    : threads_(std::max<Count>(threads, 1)), outer_(std::exchange(active_thread_profile, this)) {}

ThreadProfile::~ThreadProfile() { active_thread_profile = outer_; }

ThreadProfile* ThreadProfile::current() { return active_thread_profile; }

ThreadProfile::Times ThreadProfile::take() {
  const double serial = stopwatch_.seconds() - cuts_.total;
  stopwatch_ = {};
  cuts_.add({.total = serial, .serial = serial, .critical_path = serial});
  return std::exchange(cuts_, {});
}

void ThreadProfile::start_again() {
  std::ignore = take();
  parts_run_ = 0;
}

double ThreadProfile::least_time_of_next_part(double seconds) {
  if (outer_ != nullptr) return outer_->least_time_of_next_part(seconds);
  if (parts_run_ == least_times_.size()) least_times_.push_back(seconds);
  double& least = least_times_[parts_run_];
  ++parts_run_;
  least = std::min(least, seconds);
  return least;
}

void ThreadProfile::run_parts(Count parts, const std::function<void(Count)>& body) {
  const Stopwatch whole;
  Times region;
  double largest = 0;
  double sum = 0;
  for (Count part = 0; part < parts; ++part) {
    ThreadProfile inner(threads_);
    body(part);
    const bool has_nested_regions = inner.cuts_.total > 0;
    const Times own = inner.take();
    region.critical_path = std::max(region.critical_path, own.critical_path);
    if (has_nested_regions) {
      region.serial = std::max(region.serial, own.serial);
      region.add({.largest_parts = own.largest_parts, .mean_parts = own.mean_parts});
    } else {
      const double size = least_time_of_next_part(own.total);
      largest = std::max(largest, size);
      sum += size;
    }
  }
  region.add({.total = whole.seconds(),
              .largest_parts = largest,
              .mean_parts = sum / static_cast<double>(std::min(parts, threads_))});
  region.critical_path =
      std::max(region.critical_path, region.total / static_cast<double>(threads_));
  cuts_.add(region);
}

}  // namespace cubesvd
