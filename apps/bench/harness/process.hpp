#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

#include "cubesvd/base/stopwatch.hpp"

// Child processes, for benchmarks and tests. No shell is involved.
namespace cubesvd::app {

/// A temporary folder. The destructor removes it with its contents.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::string operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

[[nodiscard]] std::string read_whole_file(const std::string& path);

struct Finished {
  /// The exit status, or 128 plus the signal that ended it.
  int status = 0;
  std::string out;
  std::string err;
  double seconds = 0;
  double peak_bytes = 0;
};

/// A running program. The destructor kills it unless `wait` was called.
class Process {
 public:
  /// @param environment "NAME=value" settings that override the inherited environment.
  /// @throws IoError if it cannot be started.
  explicit Process(std::vector<std::string> arguments, std::vector<std::string> environment = {},
                   const std::string& input_file = "/dev/null");
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  [[nodiscard]] pid_t id() const { return id_; }
  /// What it has written to standard output and standard error so far.
  [[nodiscard]] std::string out() const { return read_whole_file(folder_ / "out"); }
  [[nodiscard]] std::string err() const { return read_whole_file(folder_ / "err"); }
  [[nodiscard]] double resident_bytes() const;
  Finished wait();

 private:
  ScratchFolder folder_;
  Stopwatch stopwatch_;
  pid_t id_ = 0;
};

/// The start of a command line for Open MPI that stays on this machine, however few its cores.
[[nodiscard]] std::vector<std::string> local_mpirun(int processes);

/// The path of a program that was built or installed beside this one.
[[nodiscard]] std::string sibling_program(const std::string& name);

}  // namespace cubesvd::app
