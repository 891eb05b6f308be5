#include "cubesvd/base/context.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "cubesvd/base/error.hpp"
#include "cubesvd/base/limits.hpp"

namespace cubesvd {
namespace {

const MachineLimits& own_limits() {
  static const MachineLimits limits = machine_limits();
  return limits;
}

}  // namespace

int Context::thread_count() const {
  if (threads < 0 || threads > kMaxThreads) {
    throw InvalidArgument(
        fmt::format("the thread count must be from 1 to {}, not {}", kMaxThreads, threads));
  }
  static const int most = most_threads_within(address_space_limit().value_or(~Count{0}));
  if (threads > most) {
    throw LimitExceeded(
        fmt::format("the limit on address space has room for {} of the {} threads; raise it with "
                    "ulimit -v, or pass `threads={}`",
                    most, threads, most));
  }
  if (threads > 0) return threads;
  // An explicit OMP_NUM_THREADS overrides the control group's limit on cores.
  static const bool is_set_by_user = std::getenv("OMP_NUM_THREADS") != nullptr;
  const int available = std::min(omp_get_max_threads(), most);
  return is_set_by_user ? available : std::min(available, own_limits().cores);
}

Count Context::memory_budget() const {
  if (memory_limit > 0) return memory_limit;
  static const Count default_budget =
      std::min(own_limits().memory, address_space_limit().value_or(~Count{0})) / 5 * 4;
  return default_budget;
}

void Context::require_memory(double bytes, std::string_view job, std::string_view advice) const {
  const auto budget = static_cast<double>(memory_budget());
  if (bytes <= budget) return;
  throw LimitExceeded(fmt::format(
      "{} needs about {} of memory, and the limit is {}; {}{}raise `memory`", job,
      format_bytes(bytes), format_bytes(budget), advice, advice.empty() ? "" : ", or "));
}

void Context::check_stop() const {
  if (stop.stop_requested()) throw Cancelled();
}

void Context::checkpoint(std::string_view stage, double fraction) const {
  if (on_progress) on_progress({stage, fraction});
  check_stop();
}

std::string format_bytes(double bytes) {
  constexpr std::array kUnits{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  Count unit = 0;
  for (; bytes >= 1024 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  // With three digits, a value that rounds to 1000 or more would be printed with an exponent.
  const int digits = bytes < 999 ? 3 : 4;
  return fmt::format("{:.{}g} {}", bytes, digits, kUnits[unit]);
}

}  // namespace cubesvd
