#include "bench/harness/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <sstream>
#include <utility>

#include "cubesvd/base/error.hpp"

namespace cubesvd::app {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1, nullptr);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

// Adds this process's environment variables, except those that `settings` already sets.
void inherit_environment(std::vector<std::string>& settings) {
  for (char** ours = environ; *ours != nullptr; ++ours) {
    const std::string setting = *ours;
    const std::string name = setting.substr(0, setting.find('=') + 1);
    if (std::ranges::none_of(settings,
                             [&](const auto& other) { return other.starts_with(name); })) {
      settings.push_back(setting);
    }
  }
}

}  // namespace

ScratchFolder::ScratchFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "cubesvd-XXXXXX";
  if (::mkdtemp(pattern.data()) == nullptr) throw IoError("cannot make the folder " + pattern);
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string read_whole_file(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw IoError("cannot read " + path);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return std::move(bytes).str();
}

Process::Process(std::vector<std::string> arguments, std::vector<std::string> environment,
                 const std::string& input_file) {
  inherit_environment(environment);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, input_file.c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, (folder_ / "out").c_str(),
                                   O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (folder_ / "err").c_str(),
                                   O_WRONLY | O_CREAT, 0600);
  const int error = posix_spawnp(&id_, arguments.at(0).c_str(), &actions, nullptr,
                                 pointers_to(arguments).data(), pointers_to(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0)
    throw IoError("cannot run " + arguments[0] + ": " + std::generic_category().message(error));
}

Process::~Process() {
  if (id_ == 0) return;
  ::kill(id_, SIGKILL);
  ::waitpid(id_, nullptr, 0);
}

double Process::resident_bytes() const {
  double size = 0;
  double resident = 0;
  std::ifstream("/proc/" + std::to_string(id_) + "/statm") >> size >> resident;
  return resident * static_cast<double>(::sysconf(_SC_PAGESIZE));
}

Finished Process::wait() {
  int status = 0;
  rusage usage{};
  // Clearing the id tells the destructor that there is nothing left to kill.
  const pid_t child = std::exchange(id_, 0);
  if (child == 0 || ::wait4(child, &status, 0, &usage) < 0)
    throw IoError("cannot wait for a process");
  const double seconds = stopwatch_.seconds();
  // Shells report a fatal signal in the same way.
  constexpr int kSignalStatusBase = 128;
  constexpr double kBytesPerKibibyte = 1024;
  return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : kSignalStatusBase + WTERMSIG(status),
          .out = out(),
          .err = err(),
          .seconds = seconds,
          .peak_bytes = kBytesPerKibibyte * static_cast<double>(usage.ru_maxrss)};
}

std::vector<std::string> local_mpirun(int processes) {
  return {"mpirun", "-n", std::to_string(processes), "--oversubscribe", "--allow-run-as-root",
          // Communicate through shared memory only, and never start a remote shell.
          "--mca", "btl", "self,vader", "--mca", "pml", "ob1", "--mca", "plm_rsh_agent", "false"};
}

std::string sibling_program(const std::string& name) {
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename(name);
}

}  // namespace cubesvd::app
