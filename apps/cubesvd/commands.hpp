#pragma once

#include "common/command.hpp"

// One file each.
namespace cubesvd::app {

Command decompose_command();
Command export_command();
Command generate_command();
Command info_command();
Command reconstruct_command();
Command show_command();

}  // namespace cubesvd::app
