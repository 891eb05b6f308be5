#include "base/parallel.hpp"

#include <omp.h>

#include <atomic>
#include <exception>
#include <vector>

#include "cubesvd/base/thread_profile.hpp"

namespace cubesvd {
namespace {

// The region always uses the full team, because libgomp ends and restarts threads when the team's
// size changes. Each thread starts with the part of its own number, whose data may still be in its
// cache, and then claims further parts from a shared counter.
template <class Run>
void run_on_team(Count parts, const Run& run) {
  std::atomic<Count> taken = 0;
#pragma omp parallel default(none) shared(parts, run, taken)
  {
    Count part = omp_get_thread_num();
    while (part < parts) {
      run(part);
      part = omp_get_num_threads() + taken.fetch_add(1);
    }
  }
}

// For nested parallelism: idle threads of the enclosing team pick up the tasks.
template <class Run>
void run_as_tasks(Count parts, const Run& run) {
  for (Count part = 1; part < parts; ++part) {
#pragma omp task default(none) firstprivate(part) shared(run)
    run(part);
  }
  run(0);
#pragma omp taskwait
}

}  // namespace

ThreadScope::ThreadScope(const Context& context) : previous_(omp_get_max_threads()) {
  omp_set_num_threads(context.thread_count());
}

ThreadScope::~ThreadScope() { omp_set_num_threads(previous_); }

Count part_count(Count size, Count grain) {
  const ThreadProfile* profile = ThreadProfile::current();
  return std::clamp<Count>(size / grain, 1,
                           profile != nullptr ? profile->threads() : omp_get_max_threads());
}

void for_each_part(Count parts, const std::function<void(Count)>& body) {
  if (parts == 0) return;
  if (parts == 1) return body(0);
  if (ThreadProfile* profile = ThreadProfile::current()) return profile->run_parts(parts, body);
  std::vector<std::exception_ptr> failures(parts);
  const auto run = [&](Count part) noexcept {
    try {
      body(part);
    } catch (...) {
      failures[part] = std::current_exception();
    }
  };
  if (omp_in_parallel() != 0) {
    run_as_tasks(parts, run);
  } else {
    run_on_team(parts, run);
  }
  for (const auto& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace cubesvd
