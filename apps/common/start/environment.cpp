#include <sched.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include "cubesvd/base/limits.hpp"

namespace cubesvd::app {
namespace {

const char* value_of(std::string_view prefix, char** environment) {
  for (; *environment != nullptr; ++environment) {
    if (std::string_view(*environment).starts_with(prefix)) return *environment + prefix.size();
  }
  return nullptr;
}

void require_room_for_blas() {
  void* trial = ::mmap(nullptr, 2 * kBlasWorkSpace, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (trial != MAP_FAILED && ::munmap(trial, 2 * kBlasWorkSpace) == 0) return;
  constexpr std::string_view kMessage =
      "error: the limit on address space leaves no room for OpenBLAS; raise it with ulimit -v\n";
  [[maybe_unused]] const ssize_t written = ::write(STDERR_FILENO, kMessage.data(), kMessage.size());
  ::_exit(1);
}

int wanted_threads(char** environment) {
  const char* chosen = value_of("OMP_NUM_THREADS=", environment);
  if (const int count = chosen != nullptr ? std::atoi(chosen) : 0; count > 0) return count;
  cpu_set_t cores;
  return ::sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : CPU_SETSIZE;
}

// OpenMP and OpenBLAS read their settings while they are loaded, before `main`, and have no call
// to change these later. So this runs before them, and starts the program again with its own.
void restart_with_settings(int /*count*/, char** arguments, char** environment) {
  std::vector<std::string> settings;
  // By default an idle thread spins for milliseconds, on a core that another job may need.
  if (value_of("GOMP_SPINCOUNT=", environment) == nullptr &&
      value_of("OMP_WAIT_POLICY=", environment) == nullptr)
    settings.emplace_back("GOMP_SPINCOUNT=300");
  if (const auto limit = address_space_limit()) {
    require_room_for_blas();
    if (const int most = most_threads_within(*limit); wanted_threads(environment) > most)
      settings.push_back("OMP_NUM_THREADS=" + std::to_string(most));
  }
  if (settings.empty()) return;
  std::vector<char*> changed(settings.size());
  std::ranges::transform(settings, changed.begin(),
                         [](std::string& setting) { return setting.data(); });
  for (; *environment != nullptr; ++environment) {
    const auto replaces = [&](std::string_view setting) {
      return std::string_view(*environment).starts_with(setting.substr(0, setting.find('=') + 1));
    };
    if (std::ranges::none_of(settings, replaces)) changed.push_back(*environment);
  }
  changed.push_back(nullptr);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel hands over the program's path so.
  ::execve(reinterpret_cast<const char*>(::getauxval(AT_EXECFN)), arguments, changed.data());
}

[[gnu::used,
  gnu::section(".preinit_array")]] void (*const run_first)(int, char**,
                                                           char**) = restart_with_settings;

}  // namespace

}  // namespace cubesvd::app
