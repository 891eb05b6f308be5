#include "base/process_memory.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <exception>

#include "cubesvd/base/context.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/base/limits.hpp"

namespace cubesvd {
namespace {

struct MemoryCap {
  Count bytes = 0;
  std::array<char, 100> message{};
} memory_cap;
thread_local bool is_exempt = false;

Count soft_limit(int resource) {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  ::getrlimit(resource, &limit);
  return limit.rlim_cur;
}

struct ProcessMemory {
  Count mapped = 0;
  Count resident = 0;
  Count data = 0;
};

// Returns zeros if /proc is missing. This function must not allocate: `operator new` calls it.
ProcessMemory process_memory() {
  std::array<char, 160> text{};
  const int descriptor = ::open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return {};
  const bool is_read = ::read(descriptor, text.data(), text.size() - 1) > 0;
  ::close(descriptor);
  if (!is_read) return {};
  // The fields of statm, in pages: size, resident, shared, text, lib, data.
  std::array<Count, 6> bytes{};
  char* next = text.data();
  for (Count& field : bytes) field = std::strtoull(next, &next, 10) * ::sysconf(_SC_PAGESIZE);
  return {.mapped = bytes[0], .resident = bytes[1], .data = bytes[5]};
}

}  // namespace

std::optional<Count> address_space_limit() noexcept {
  const Count limit = std::min(soft_limit(RLIMIT_AS), soft_limit(RLIMIT_DATA));
  return limit == RLIM_INFINITY ? std::nullopt : std::optional(limit);
}

int most_threads_within(Count address_space) noexcept {
  constexpr Count kStackAndMallocArena = Count{72} << 20U;
  constexpr Count kPerThread = 2 * kBlasWorkSpace + kStackAndMallocArena;
  // A quarter of the address space is left for the data.
  const Count for_threads = address_space / 4 * 3;
  return static_cast<int>(std::clamp<Count>(for_threads / kPerThread, 1, Context::kMaxThreads));
}

void require_address_space(Count bytes) {
  static const bool is_limited = address_space_limit().has_value();
  if (!is_limited) return;
  const ProcessMemory used = process_memory();
  if (used.mapped + bytes <= soft_limit(RLIMIT_AS) && used.data + bytes <= soft_limit(RLIMIT_DATA))
    return;
  throw LimitExceeded(
      "the limit on address space leaves no room for OpenBLAS; raise it with ulimit -v, or pass "
      "fewer `threads`");
}

Count resident_memory() {
  ::malloc_trim(0);
  return process_memory().resident;
}

const char* OverMemoryCap::what() const noexcept { return memory_cap.message.data(); }

void cap_resident_memory(Count bytes) {
  memory_cap = {bytes};
  fmt::format_to_n(memory_cap.message.data(), memory_cap.message.size() - 1,
                   "the job needs more memory than the limit of {}; raise `memory`",
                   format_bytes(static_cast<double>(bytes)));
}

void exempt_thread_from_cap() { is_exempt = true; }

void admit_allocation(Count bytes) {
  // While the stack unwinds, memory is about to be freed, and a second exception would be fatal.
  if (memory_cap.bytes == 0 || is_exempt || std::uncaught_exceptions() > 0) return;
  const auto fits = [&] {
    return bytes <= memory_cap.bytes && process_memory().resident + bytes <= memory_cap.bytes;
  };
  if (fits()) return;
  ::malloc_trim(0);
  if (!fits()) throw OverMemoryCap();
}

}  // namespace cubesvd
