#pragma once

#include <string>
#include <vector>

#include "bench/harness/process.hpp"
#include "common/command.hpp"
#include "common/json.hpp"
#include "cubesvd/model/model.hpp"

namespace cubesvd::app {

using CommandLine = std::vector<std::string>;

inline constexpr Count kDefaultRepeats = 5;

[[nodiscard]] Option repeats_option(Count usual = kDefaultRepeats);

/// @param environment "NAME=value" settings that override the inherited environment.
/// @throws Error if the command fails.
Finished run_once(const CommandLine& command, const std::vector<std::string>& environment = {});

/// Runs whole processes in turn, `--repeats` times over, so that a busy spell on the machine
/// slows all alike. Each gets the same thread count. Returns the median run of each.
/// @throws Error if one fails.
[[nodiscard]] std::vector<Finished> race(const Call& call, const std::vector<CommandLine>& runners,
                                         Count usual_repeats = kDefaultRepeats);

/// The number after the last occurrence of `lead` in a peer's output.
/// @throws Error if the output does not contain `lead`.
[[nodiscard]] double last_number_after(std::string_view lead, const Finished& peer);

/// The result columns that compare our run with a peer's.
[[nodiscard]] Json comparison(const Finished& ours, double fit, const Finished& peer,
                              double peer_fit);

/// Prints objects with the same keys as a table, or as JSON under "results".
void print_results(const Call& call, const Json& rows);

[[nodiscard]] inline double mebibytes(double bytes) { return bytes / (1U << 20U); }

/// The command line of `cubesvd decompose --json`.
[[nodiscard]] CommandLine decompose_line(const std::string& input, const std::string& method,
                                         Index rank, const CommandLine& options = {});

/// The taggings that a model was trained on.
/// @throws InvalidArgument if it is another kind of model.
[[nodiscard]] const SparseTensor& taggings_of(const Model& model);

}  // namespace cubesvd::app
