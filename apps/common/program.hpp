#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "common/command.hpp"

namespace cubesvd::app {

/// How a program ends.
struct Ending {
  int status = 0;
  bool prints_error = true;
};

struct Program {
  std::string name;
  std::string summary;
  /// A program without subcommands has a single Command with an empty name.
  std::vector<Command> commands;
  /// Set for MPI. It takes this process's exit status, and returns the ending that all agree on.
  std::function<Ending(int)> agree;
};

/// Runs the command that `arguments` name, and reports what it throws.
/// Returns the exit status: 0, 1 for bad data or failed I/O, 2 for a wrong call.
[[nodiscard]] int run_program(const Program& program, std::span<char* const> arguments) noexcept;

}  // namespace cubesvd::app
