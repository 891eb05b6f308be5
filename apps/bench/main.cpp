#include "benchmarks.hpp"
#include "common/program.hpp"

int main(int argc, char** argv) {
  using namespace cubesvd::app;
  const Program program{
      "cubesvd-bench",
      "Measure cubesvd's speed and memory beside its peers",
      {hosvd_benchmark(), load_benchmark(), recommend_benchmark(), serve_benchmark(),
       live_benchmark(), replay_benchmark(), splatt_benchmark(), alto_benchmark(),
       scaling_benchmark(), parts_benchmark(), dense_benchmark(), gaps_benchmark(),
       kernels_benchmark(), scale_benchmark(), growth_benchmark(), strain_benchmark(),
       mpi_benchmark(), samples_command()}};
  return run_program(program, {argv, argv + argc});
}
