#pragma once

#include "common/command.hpp"
#include "cubesvd/io/input_options.hpp"
#include "cubesvd/io/output_file.hpp"
#include "cubesvd/model/model.hpp"

namespace cubesvd::app {

/// Fails before the work is done if `path` cannot be written, or is a file that the call reads.
/// @param replaceable how many of the first operands it may replace all the same.
void check_output(const Call& call, const std::string& path, Count replaceable = 0);

/// Writes a file atomically, or standard output if `path` is "-".
void write_output(const std::string& path, const std::function<void(const Sink&)>& produce);

/// Writes `data`, and beside it any labels that the format cannot hold. Returns the files.
std::vector<std::string> write_data(const Call& call, const Dataset& data, const std::string& path,
                                    Format format);

/// As `check_output`, for the model that `--output` names, if it is given.
void check_model_output(const Call& call, Count replaceable = 0);
void write_model_output(const Call& call, const Model& model);

}  // namespace cubesvd::app
