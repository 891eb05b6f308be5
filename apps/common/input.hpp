#pragma once

#include "common/command.hpp"
#include "cubesvd/data/dataset.hpp"
#include "cubesvd/io/input_options.hpp"

namespace cubesvd::app {

/// The options of every command that takes INPUT.
[[nodiscard]] OptionGroup input_option_group();

[[nodiscard]] InputOptions input_options(const Call& call);

/// Reads the operands, and tells the user the notices.
[[nodiscard]] Dataset read_input(const Call& call);

}  // namespace cubesvd::app
