#pragma once

#include "common/command.hpp"
#include "cubesvd/data/dataset.hpp"
#include "cubesvd/io/input_options.hpp"

namespace cubesvd::app {

/// The options of every command that takes INPUT.
[[nodiscard]] OptionGroup input_option_group();

[[nodiscard]] InputOptions input_options(const Call& call);
/// The same, for data that must be user x item x tag.
[[nodiscard]] InputOptions tagging_options(const Call& call);

/// The format that an option names.
[[nodiscard]] std::optional<Format> format_option(const Call& call, std::string_view option);

/// Reads files, a folder or a database, and tells the user the notices.
[[nodiscard]] Dataset read_input(const Call& call, const std::vector<std::string>& paths,
                                 const InputOptions& options);
/// Reads the operands.
[[nodiscard]] Dataset read_input(const Call& call);
[[nodiscard]] Dataset read_taggings(const Call& call);

}  // namespace cubesvd::app
