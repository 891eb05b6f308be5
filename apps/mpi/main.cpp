#include <cstdio>

#include "common/decomposing.hpp"
#include "common/input.hpp"
#include "common/output.hpp"
#include "common/program.hpp"
#include "cubesvd/base/stopwatch.hpp"
#include "cubesvd/mpi/distributed.hpp"

namespace cubesvd::app {
namespace {

// Only the first process prints and writes files.
void run(mpi::Job& job, const Call& call) {
  const Stopwatch stopwatch;
  const bool is_first = job.rank() == 0;
  const DecomposeOptions options = decompose_options(call);
  if (is_first) {
    check_model_output(call);
    check_output_options(call, {"output", "html"});
  }
  Context context = job.share_of_machine(call.context());
  if (!is_first) context.on_progress = {};
  auto [data, report] =
      mpi::read_distributed(job, call.operands(), suited_to(options, input_options(call)), context);
  if (is_first) call.notify(report.notices);
  const Result<Model> result =
      decompose(*data.tensor, std::move(data.modes), options, context, data.schema);
  // This throws if any process has failed, so that no model is written in that case.
  job.vote(/*purpose=*/0);
  if (is_first) call.notify(result.report.notices);
  finish_decompose(call, result, stopwatch.seconds());
}

Command decompose_command(mpi::Job& job) {
  return {
      .name = "decompose",
      .usage = "FILE.tns... [--method hosvd|hooi|cp|poisson] [--rank R | --energy E] [-o MODEL]",
      .summary =
          "Decompose .tns files, of which each process reads a part; {rank} in a path is the "
          "number of the process",
      .most_operands = Command::kAny,
      .groups = {option_groups("decompose").front(),
                 option_group(input_section({"missing", "aggregate", "names", "encoding"}))},
      .examples = {"big.tns --rank 10 -o model.npz",
                   "'shard{rank}.tns.gz' --method cp --rank 32 -o model.npz"},
      .run = [&job](const Call& call) { run(job, call); }};
}

}  // namespace
}  // namespace cubesvd::app

int main(int argc, char** argv) {
  using namespace cubesvd::app;
  cubesvd::mpi::Job job;
  if (job.rank() > 0) {
    const bool is_silenced = std::freopen("/dev/null", "w", stdout) != nullptr;
    if (!is_silenced) return job.finish(1).status;
  }
  const auto agree = [&](int status) {
    const auto outcome = job.finish(status);
    return Ending{outcome.status, outcome.rank == job.rank()};
  };
  return run_program({"cubesvd-mpi",
                      "Decompose over several machines; start it with mpirun -n P",
                      {decompose_command(job)},
                      agree},
                     {argv, argv + argc});
}
