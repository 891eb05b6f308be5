#pragma once

#include "common/command.hpp"
#include "common/terminal.hpp"
#include "cubesvd/commands/run.hpp"
#include "cubesvd/reports/reports.hpp"

namespace cubesvd::app {

/// Fails before the work is done if `path` cannot be written, or is a file that the call reads.
/// @param replaceable the number of leading operands that `path` may overwrite nevertheless.
void check_output(const Call& call, const std::string& path, Count replaceable = 0);

/// Runs `check_output` on the files that these options name, and checks that all are different.
void check_output_options(const Call& call, const std::vector<std::string_view>& options);

/// Writes all of the files or none of them, and tells the user which were written.
void write_outputs(const Call& call, const Outputs& outputs);

/// Prints a result as JSON or as text, as the call asks.
template <class T>
void print_report(const Call& call, const T& result) {
  if (call.has("json")) {
    write_json(print, result);
  } else {
    write_text(print, result);
  }
}

/// Runs a command of the library, and prints its notices.
[[nodiscard]] Outcome run_in_library(std::string_view name, const Call& call, Operands operands);
/// Writes the outcome's files and page. It prints the report unless a file goes to standard output.
void deliver(const Call& call, const Outcome& outcome);

/// As `check_output`, for the model that `--output` names, if it is given.
void check_model_output(const Call& call, Count replaceable = 0);
/// Saves the model if `--output` is given.
void write_model_output(const Call& call, const Model& model);

}  // namespace cubesvd::app
