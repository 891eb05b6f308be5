#include "commands.hpp"
#include "common/program.hpp"

int main(int argc, char** argv) {
  using namespace cubesvd::app;
  const Program program{
      "cubesvd",
      "Find the structure in large, sparse, labelled multi-way data",
      {info_command(), decompose_command(), show_command(), similar_command(), query_command(),
       track_command(), outliers_command(), cluster_command(), reconstruct_command(),
       train_command(), recommend_command(), fold_in_command(), forget_command(),
       evaluate_command(), export_command(), convert_command(), generate_command()}};
  return run_program(program, {argv, argv + argc});
}
