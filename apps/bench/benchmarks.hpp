#pragma once

#include "common/command.hpp"

namespace cubesvd::app {

Command hosvd_benchmark();
Command load_benchmark();
Command growth_benchmark();
Command strain_benchmark();
Command recommend_benchmark();
Command serve_benchmark();
Command live_benchmark();
Command replay_benchmark();
Command splatt_benchmark();
Command alto_benchmark();
Command scaling_benchmark();
Command parts_benchmark();
Command dense_benchmark();
Command gaps_benchmark();
Command kernels_benchmark();
Command scale_benchmark();
Command mpi_benchmark();
Command samples_command();

}  // namespace cubesvd::app
