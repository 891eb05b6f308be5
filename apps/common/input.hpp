#pragma once

#include "common/command.hpp"
#include "common/terminal.hpp"
#include "cubesvd/io/read.hpp"
#include "cubesvd/model/model.hpp"

namespace cubesvd::app {

/// The options of every command that takes INPUT, or `only` some of them.
[[nodiscard]] OptionGroup input_option_group(const std::vector<std::string>& only = {});

[[nodiscard]] InputOptions input_options(const Call& call);
/// The format that an option names, or `automatic`.
[[nodiscard]] Format format_option(const Call& call, std::string_view option);

/// Files, a folder, or the rows of `--query` from a database, which stays open while this lives.
class OpenInput {
 public:
  OpenInput(const Call& call, const std::vector<std::string>& paths);

  [[nodiscard]] Input get() const { return database_ ? Input(*database_) : Input(paths_); }

 private:
  std::vector<std::string> paths_;
  std::optional<DeferredSignals> signals_;
  std::unique_ptr<BatchSource> database_;
};

/// Reads the operands, and tells the user the notices.
/// @param method refuses the values that it cannot take.
[[nodiscard]] Dataset read_input(const Call& call, const DecomposeOptions& method = {});

}  // namespace cubesvd::app
