#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <cstdlib>
#include <string_view>
#include <utility>

#include "cubesvd/base/limits.hpp"

namespace cubesvd::app {
namespace {

// OpenMP and OpenBLAS read their settings from the environment while they are loaded, and have no
// call to change them later. Code that runs before them cannot yet add a variable, so a setting
// borrows the place of one that neither reads, until they have started.
struct Loan {
  char** place = nullptr;
  char* owner = nullptr;
};
constinit std::array<Loan, 2> loans{};

constexpr std::string_view kThreads = "OMP_NUM_THREADS=";

char** find_variable(char** environment, std::string_view start) {
  for (; *environment != nullptr; ++environment) {
    if (std::string_view(*environment).starts_with(start)) return environment;
  }
  return nullptr;
}

// Returns whether there was a place.
bool lend_place(char** environment, std::string_view name, char* setting, Loan& loan) {
  for (const std::string_view start : std::initializer_list<std::string_view>{
           name, "PATH=", "HOME=", "PWD=", "LANG=", "USER=", "_="}) {
    if (char** place = find_variable(environment, start)) {
      loan = {place, std::exchange(*place, setting)};
      return true;
    }
  }
  return false;
}

int wanted_threads(char** environment) {
  char** chosen = find_variable(environment, kThreads);
  if (const int count = chosen != nullptr ? std::atoi(*chosen + kThreads.size()) : 0; count > 0)
    return count;
  cpu_set_t cores;
  return ::sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : CPU_SETSIZE;
}

// OpenBLAS maps a work space for each thread as it is loaded.
void fit_threads_within(Count address_space, char** environment) {
  static constinit std::array<char, 32> setting{};
  int threads = wanted_threads(environment);
  if (const int most = most_threads_within(address_space); threads > most) {
    std::to_chars(setting.data() + kThreads.copy(setting.data(), kThreads.size()), &setting.back(),
                  most);
    if (lend_place(environment, kThreads, setting.data(), loans[0])) threads = most;
  }
  const Count bytes = (threads + 1) * kBlasWorkSpace;
  void* trial = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (trial != MAP_FAILED && ::munmap(trial, bytes) == 0) return;
  constexpr std::string_view kMessage =
      "error: the limit on address space leaves no room for OpenBLAS; raise it with ulimit -v\n";
  [[maybe_unused]] const ssize_t written = ::write(STDERR_FILENO, kMessage.data(), kMessage.size());
  ::_exit(1);
}

void before_libraries_start(int /*count*/, char** /*arguments*/, char** environment) {
  if (const auto limit = address_space_limit()) fit_threads_within(*limit, environment);
  // By default an idle thread spins for milliseconds, on a core that another job may need.
  static constinit auto spin_count = std::to_array("GOMP_SPINCOUNT=1500");
  if (find_variable(environment, "GOMP_SPINCOUNT=") == nullptr &&
      find_variable(environment, "OMP_WAIT_POLICY=") == nullptr)
    lend_place(environment, "GOMP_SPINCOUNT=", spin_count.data(), loans[1]);
}

[[gnu::used,
  gnu::section(".preinit_array")]] void (*const run_first)(int, char**,
                                                           char**) = before_libraries_start;

[[gnu::constructor]] void after_libraries_start() {
  for (const auto& [place, owner] : loans) {
    if (place != nullptr) *place = owner;
  }
}

}  // namespace

}  // namespace cubesvd::app
