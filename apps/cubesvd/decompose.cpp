#include "commands.hpp"
#include "common/decomposing.hpp"
#include "common/input.hpp"
#include "common/output.hpp"
#include "cubesvd/base/stopwatch.hpp"

namespace cubesvd::app {
namespace {

void run_decompose(const Call& call) {
  const Stopwatch stopwatch;
  const DecomposeOptions options = decompose_options(call);
  check_model_output(call);
  check_output_options(call, {"output", "html"});
  const Result<Model> result = decompose(read_input(call, options), options, call.context());
  finish_decompose(call, result, stopwatch.seconds());
}

}  // namespace

Command decompose_command() {
  return {
      .name = "decompose",
      .usage = "INPUT... [--method hosvd|hooi|cp|poisson] [--rank R | --energy E] [-o MODEL]",
      .summary = "Decompose data into one factor per mode, by HO-SVD, Tucker-ALS, CP or Poisson CP",
      .most_operands = Command::kAny,
      .groups = {decompose_option_group(), input_option_group()},
      .examples = {"tags.csv --rank 10 -o model.npz", "cube.npy --energy 0.99",
                   "sales.csv --columns product --bin when=week,hour-of-day --method poisson "
                   "--html sales.html",
                   "big.tns.gz --method hooi --rank 20,50,50 --json",
                   "readings.csv --columns time,sensor --value heat,light --missing ignore "
                   "--method cp --rank 3"},
      .run = run_decompose};
}

}  // namespace cubesvd::app
