#include "commands.hpp"
#include "common/decomposing.hpp"
#include "common/input.hpp"
#include "common/output.hpp"
#include "cubesvd/base/stopwatch.hpp"

namespace cubesvd::app {
namespace {

void run_decompose(const Call& call) {
  const Stopwatch stopwatch;
  check_model_output(call);
  check_output_options(call, {"output", "html"});
  const Outcome outcome = run_on_input("decompose", call);
  finish_decompose(call, *outcome.made, stopwatch.seconds());
}

}  // namespace

Command decompose_command() {
  return {
      .name = "decompose",
      .usage = "INPUT... [--method hosvd|hooi|cp|poisson] [--rank R | --energy E] [-o MODEL]",
      .summary = "Decompose data into one factor per mode, by HO-SVD, Tucker-ALS, CP or Poisson CP",
      .most_operands = Command::kAny,
      .groups = option_groups("decompose"),
      .examples = {"tags.csv --rank 10 -o model.npz", "cube.npy --energy 0.99",
                   "sales.csv --columns product --bin when=week --method poisson --html sales.html",
                   "big.tns.gz --method hooi --rank 20,50,50 --json",
                   "readings.csv --columns time,sensor --value heat --missing ignore"},
      .run = run_decompose};
}

}  // namespace cubesvd::app
