#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cubesvd/commands/option_table.hpp"

namespace cubesvd {

/// The name of a value that is one of `words`.
template <class Words>
std::string one_of(const Words& words) {
  return fmt::format("{}", fmt::join(words, "|"));
}

/// The rows of the commands that read data, and of those that ask a model.
std::vector<CommandSpec> data_command_specs();
std::vector<CommandSpec> model_command_specs();

}  // namespace cubesvd
