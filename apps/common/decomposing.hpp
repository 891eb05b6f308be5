#pragma once

#include "common/command.hpp"
#include "cubesvd/commands/options.hpp"
#include "cubesvd/decomp/decompose.hpp"
#include "cubesvd/model/model.hpp"

// What the commands that decompose share.
namespace cubesvd::app {

/// The help of `--method`.
[[nodiscard]] std::string method_help(std::span<const MethodInfo> methods, std::string_view usual);

/// The options of the iterative methods, after those in `own`.
[[nodiscard]] OptionGroup decomposition_option_group(std::vector<Option> own);

/// The options of `decompose` itself.
[[nodiscard]] OptionGroup decompose_option_group();

/// Tells the notices, saves the model if that is asked for, and prints what `decompose` prints.
void finish_decompose(const Call& call, const Result<Model>& result, double seconds);

}  // namespace cubesvd::app
