#pragma once

#include "common/command.hpp"

// Each command has a file of its own. Its options are in the library's option table.
namespace cubesvd::app {

Command cluster_command();
Command convert_command();
Command decompose_command();
Command evaluate_command();
Command export_command();
Command fold_in_command();
Command forget_command();
Command generate_command();
Command info_command();
Command outliers_command();
Command query_command();
Command recommend_command();
Command reconstruct_command();
Command show_command();
Command similar_command();
Command track_command();
Command train_command();

}  // namespace cubesvd::app
