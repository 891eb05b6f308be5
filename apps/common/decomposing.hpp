#pragma once

#include "common/command.hpp"
#include "cubesvd/commands/options.hpp"
#include "cubesvd/decomp/decompose.hpp"
#include "cubesvd/model/model.hpp"

// What the commands that decompose share.
namespace cubesvd::app {

/// Saves the model if that is asked for, and prints what `decompose` prints.
void finish_decompose(const Call& call, const Result<Model>& result, double seconds);

}  // namespace cubesvd::app
