#pragma once

#include "common/command.hpp"

// One file each.
namespace cubesvd::app {

Command hosvd_benchmark();
Command load_benchmark();
Command recommend_benchmark();
Command serve_benchmark();

}  // namespace cubesvd::app
