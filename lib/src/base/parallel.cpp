#include "base/parallel.hpp"

#include <omp.h>

#include <exception>
#include <vector>

namespace cubesvd {

ThreadScope::ThreadScope(const Context& context) : previous_(omp_get_max_threads()) {
  omp_set_num_threads(context.thread_count());
}

ThreadScope::~ThreadScope() { omp_set_num_threads(previous_); }

Count part_count(Count size, Count grain) {
  return std::clamp<Count>(size / grain, 1, omp_get_max_threads());
}

void for_each_part(Count parts, const std::function<void(Count)>& body) {
  if (parts == 1) return body(0);
  std::vector<std::exception_ptr> failures(parts);
  // Always the full team: libgomp ends and restarts threads when the team's size changes.
#pragma omp parallel for schedule(static, 1) default(none) shared(parts, body, failures)
  for (Count part = 0; part < parts; ++part) {
    try {
      body(part);
    } catch (...) {
      failures[part] = std::current_exception();
    }
  }
  for (const auto& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace cubesvd
