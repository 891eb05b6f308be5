#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cubesvd/commands/option_table.hpp"

namespace cubesvd {

/// The value name for a choice among `words`, such as "sum|mean".
template <class Words>
std::string one_of(const Words& words) {
  return fmt::format("{}", fmt::join(words, "|"));
}

/// The option table's entries for the commands that read data, and for those that ask a model.
std::vector<CommandSpec> data_command_specs();
std::vector<CommandSpec> model_command_specs();

}  // namespace cubesvd
