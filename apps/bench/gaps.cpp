#include <fmt/format.h>

#include "benchmarks.hpp"
#include "race.hpp"

namespace cubesvd::app {
namespace {

// It first counts its sweeps to the fit, if none are given.
constexpr const char* kMaskedParafac = R"(
import sys, numpy as np, tensorly
from tensorly.decomposition import parafac
x, rank, target = np.load(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3])
known = ~np.isnan(x)
x = np.where(known, x, 0)
fit = lambda model: 1 - np.linalg.norm((x - tensorly.cp_to_tensor(model)) * known) / np.linalg.norm(x)
fits = []
watch = None if sys.argv[4:] else lambda model, error: fits.append(fit(model)) or bool(fits[-1] >= target)
model = parafac(x, rank, n_iter_max=int((sys.argv[4:] or [5000])[0]), mask=known, tol=1e-30, random_state=1, callback=watch)
print('sweeps', max(len(fits) - 1, 1), 'fit', fit(model)))";

void run_gaps(const Call& call) {
  const std::string& input = call.operands()[0];
  const auto rank = static_cast<Index>(call.integer("rank").value_or(3));
  const CommandLine own = decomposing(input, "cp", rank, {"--missing", "ignore"});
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
