#include "cubesvd/base/thread_profile.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace cubesvd {
namespace {

thread_local ThreadProfile* watching_profile = nullptr;

}  // namespace

void ThreadProfile::Times::add(const Times& more) {
  total += more.total;
  serial += more.serial;
  critical_path += more.critical_path;
  largest_parts += more.largest_parts;
  mean_parts += more.mean_parts;
}

ThreadProfile::ThreadProfile(Count threads)
    : threads_(std::max<Count>(threads, 1)), outer_(std::exchange(watching_profile, this)) {}

ThreadProfile::~ThreadProfile() { watching_profile = outer_; }

ThreadProfile* ThreadProfile::current() { return watching_profile; }

ThreadProfile::Times ThreadProfile::take() {
  const double uncut = std::exchange(stopwatch_, {}).seconds() - cuts_.total;
  cuts_.add({uncut, uncut, uncut});
  return std::exchange(cuts_, {});
}

void ThreadProfile::start_again() {
  std::ignore = take();
  parts_run_ = 0;
}

double ThreadProfile::least_time_of_next_part(double seconds) {
  if (outer_ != nullptr) return outer_->least_time_of_next_part(seconds);
  if (parts_run_ == least_times_.size()) least_times_.push_back(seconds);
  double& least = least_times_[parts_run_++];
  return least = std::min(least, seconds);
}

void ThreadProfile::run_parts(Count parts, const std::function<void(Count)>& body) {
  const Stopwatch whole;
  Times cut;
  double largest = 0;
  double sum = 0;
  for (Count part = 0; part < parts; ++part) {
    ThreadProfile inner(threads_);
    body(part);
    const bool is_cut_again = inner.cuts_.total > 0;
    const Times own = inner.take();
    cut.critical_path = std::max(cut.critical_path, own.critical_path);
    if (is_cut_again) {
      cut.serial = std::max(cut.serial, own.serial);
      cut.add({.largest_parts = own.largest_parts, .mean_parts = own.mean_parts});
    } else {
      const double size = least_time_of_next_part(own.total);
      largest = std::max(largest, size);
      sum += size;
    }
  }
  cut.add({.total = whole.seconds(),
           .largest_parts = largest,
           .mean_parts = sum / static_cast<double>(std::min(parts, threads_))});
  cut.critical_path = std::max(cut.critical_path, cut.total / static_cast<double>(threads_));
  cuts_.add(cut);
}

}  // namespace cubesvd
