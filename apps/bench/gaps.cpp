#include <fmt/format.h>

#include "benchmarks.hpp"
#include "race.hpp"

namespace cubesvd::app {
namespace {

// Runs TensorLy's CP with a mask. Without a number of sweeps as its last argument, the script runs
// until it reaches the target fit, and counts the sweeps. The timed runs pass that count, so they
// do not pay for computing the fit after each sweep.
constexpr const char* kMaskedParafac = R"(
import sys, numpy as np, tensorly
from tensorly.decomposition import parafac
x, rank, target = np.load(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3])
known = ~np.isnan(x)
x = np.where(known, x, 0)
def fit(model):
    return 1 - np.linalg.norm((x - tensorly.cp_to_tensor(model)) * known) / np.linalg.norm(x)
fits = []
def stop_at_target(model, error):
    fits.append(fit(model))
    return bool(fits[-1] >= target)
if len(sys.argv) > 4:
    sweeps, callback = int(sys.argv[4]), None
else:
    sweeps, callback = 5000, stop_at_target
model = parafac(x, rank, n_iter_max=sweeps, mask=known, tol=1e-30, random_state=1, callback=callback)
print('sweeps', max(len(fits) - 1, 1), 'fit', fit(model)))";

void run_gaps(const Call& call) {
  const std::string& input = call.operands()[0];
  const auto rank = static_cast<Index>(call.integer("rank").value_or(3));
  const CommandLine own = decompose_line(input, "cp", rank, {"--missing", "ignore"});
  const double fit = Json::parse(run_once(own).out).at("fit");
  CommandLine peer{call.text("python").value_or("python3"),
                   "-c",
                   kMaskedParafac,
                   input,
                   fmt::to_string(rank),
                   fmt::to_string(fit)};
  peer.push_back(fmt::to_string(last_number_after("sweeps ", run_once(peer))));
  const std::vector<Finished> runs = race(call, {own, peer}, 3);
  Json row{{"peer_sweeps", peer.back()}};
  row.update(comparison(runs[0], fit, runs[1], last_number_after("fit ", runs[1])));
  print_results(call, Json::array({row}));
}

}  // namespace

Command gaps_benchmark() {
  return {.name = "gaps",
          .usage = "FILE.npy",
          .summary = "Time CP with missing cells, beside TensorLy's run to the same fit",
          .groups = {{"Options",
                      {{"rank", "R", "default: 3"},
                       {"python", "PROGRAM", "one that has TensorLy (default: python3)"},
                       repeats_option(3)}}},
          .examples = {"kinetic.npy --threads 2"},
          .run = run_gaps};
}

}  // namespace cubesvd::app
