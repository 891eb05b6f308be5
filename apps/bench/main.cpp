#include "benchmarks.hpp"
#include "common/program.hpp"

int main(int argc, char** argv) {
  using namespace cubesvd::app;
  const Program program{
      "cubesvd-bench",
      "Measure cubesvd's speed and memory beside its peers",
      {hosvd_benchmark(), load_benchmark(), recommend_benchmark(), serve_benchmark()}};
  return run_program(program, {argv, argv + argc});
}
