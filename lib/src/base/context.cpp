#include "cubesvd/base/context.hpp"

#include <fmt/core.h>
#include <omp.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "cubesvd/base/error.hpp"

namespace cubesvd {
namespace {

Count machine_memory() {
  Count bytes = static_cast<Count>(::sysconf(_SC_PHYS_PAGES)) * ::sysconf(_SC_PAGESIZE);
  for (const char* path :
       {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (Count limit = 0; std::ifstream(path) >> limit) bytes = std::min(bytes, limit);
  }
  return bytes;
}

}  // namespace

int Context::thread_count() const {
  if (threads < 0 || threads > kMaxThreads) {
    throw InvalidArgument(
        fmt::format("the thread count must be from 1 to {}, not {}", kMaxThreads, threads));
  }
  return threads > 0 ? threads : omp_get_max_threads();
}

Count Context::memory_budget() const {
  if (memory_limit > 0) return memory_limit;
  static const Count default_budget = machine_memory() / 5 * 4;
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
  return fmt::format("{:.{}g} {}", bytes, bytes < 999 ? 3 : 4, kUnits[unit]);
}

}  // namespace cubesvd
