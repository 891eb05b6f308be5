#include "commands.hpp"
#include "common/program.hpp"

int main(int argc, char** argv) {
  using namespace cubesvd::app;
  const Program program{"cubesvd",
                        "Find the structure in large, sparse, labelled multi-way data",
                        {info_command(), decompose_command(), show_command(), reconstruct_command(),
                         export_command(), generate_command()}};
  return run_program(program, {argv, argv + argc});
}
