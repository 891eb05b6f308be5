#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <cstdlib>
#include <initializer_list>
#include <string_view>

#include "cubesvd/base/limits.hpp"

namespace cubesvd::app {
namespace {

// OpenMP and OpenBLAS read their settings from the environment while they are loaded, and have no
// call to change them later. Code that runs before they load cannot yet add a variable. So a
// setting overwrites the slot of a variable that neither library reads, and the original is put
// back once they have started.
struct BorrowedSlot {
  char** slot = nullptr;
  char* original = nullptr;
};
constinit BorrowedSlot threads_slot{};
constinit BorrowedSlot spin_count_slot{};

constexpr std::string_view kThreads = "OMP_NUM_THREADS=";

char** find_variable(char** environment, std::string_view start) {
  for (; *environment != nullptr; ++environment) {
    if (std::string_view(*environment).starts_with(start)) return environment;
  }
  return nullptr;
}

// Writes `setting` over the variable `name`, or else over a common variable, and records the change
// in `borrowed`. Returns false if the environment has none of these variables.
bool set_temporarily(char** environment, std::string_view name, char* setting,
                     BorrowedSlot& borrowed) {
  for (const std::string_view start : std::initializer_list<std::string_view>{
           name, "PATH=", "HOME=", "PWD=", "LANG=", "USER=", "_="}) {
    if (char** slot = find_variable(environment, start)) {
      borrowed = {slot, *slot};
      *slot = setting;
      return true;
    }
  }
  return false;
}

int wanted_threads(char** environment) {
  char** chosen = find_variable(environment, kThreads);
  const int count = chosen != nullptr ? std::atoi(*chosen + kThreads.size()) : 0;
  if (count > 0) return count;
  cpu_set_t cores;
  return ::sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : CPU_SETSIZE;
}

// OpenBLAS maps a work space for each thread while it loads, and retries for ever if that fails.
// So lower the thread count to what fits, and exit with an error if a trial mapping still fails.
void fit_threads_within(Count address_space, char** environment) {
  static constinit std::array<char, 32> setting{};
  int threads = wanted_threads(environment);
  if (const int most = most_threads_within(address_space); threads > most) {
    const Count prefix_length = kThreads.copy(setting.data(), kThreads.size());
    std::to_chars(setting.data() + prefix_length, &setting.back(), most);
    const bool is_set = set_temporarily(environment, kThreads, setting.data(), threads_slot);
    if (is_set) threads = most;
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
    set_temporarily(environment, "GOMP_SPINCOUNT=", spin_count.data(), spin_count_slot);
}

// The loader calls the functions in .preinit_array before it initialises any shared library.
using PreinitFunction = void (*)(int, char**, char**);
[[gnu::used, gnu::section(".preinit_array")]] const PreinitFunction run_first =
    before_libraries_start;

[[gnu::constructor]] void after_libraries_start() {
  for (const auto& [slot, original] : {threads_slot, spin_count_slot}) {
    if (slot != nullptr) *slot = original;
  }
}

}  // namespace

}  // namespace cubesvd::app
