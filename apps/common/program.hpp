#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/command.hpp"

namespace cubesvd::app {

struct Program {
  std::string name;
  std::string summary;
  /// If the only one has no name, the program takes no command.
  std::vector<Command> commands;
};

/// Runs the command that `arguments` name, and reports what it throws.
/// Returns the exit status: 0, 1 for bad data or failed I/O, 2 for a wrong call.
[[nodiscard]] int run_program(const Program& program, std::span<char* const> arguments) noexcept;

}  // namespace cubesvd::app
