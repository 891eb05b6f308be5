#include <fmt/format.h>

#include "benchmarks.hpp"
#include "cubesvd/data/text.hpp"
#include "race.hpp"

namespace cubesvd::app {
namespace {

// Writes a cube of twenty components with decaying weights, plus noise of a tenth of their norm.
constexpr const char* kMakeCube = R"(
import sys, numpy as np
size, random = int(sys.argv[2]), np.random.default_rng(1)
a, b, c = random.normal(size=(3, size, 20))
x = np.einsum('ir,jr,kr->ijk', a * 0.9 ** np.arange(20), b, c, optimize=True)
np.save(sys.argv[1], np.ascontiguousarray(x + 0.1 * x.std() * random.normal(size=x.shape))))";

// The fit comes from the reported errors or the core's norm. That spares TensorLy the cost of
// reconstructing the tensor, which cubesvd does not pay either.
constexpr const char* kTensorLy = R"(
import sys, numpy as np
from tensorly.decomposition import parafac, tucker
x, method, sweeps = np.load(sys.argv[1]), sys.argv[2], int(sys.argv[3])
if method == 'cp':
    _, errors = parafac(x, 10, n_iter_max=sweeps, init='random', tol=0, random_state=1, return_errors=True)
    print(1 - errors[-1])
else:
    core, _ = tucker(x, [10] * 3, n_iter_max=sweeps, tol=0, svd=sys.argv[4], random_state=1)
    print(1 - np.sqrt(1 - (np.linalg.norm(core) / np.linalg.norm(x)) ** 2)))";

void run_dense(const Call& call) {
  const ScratchFolder scratch;
  const std::string file = scratch / "cube.npy";
  const std::string python = call.text("python").value_or("python3");
  run_once({python, "-c", kMakeCube, file, fmt::to_string(call.integer("size", 10).value_or(300))});
  Json rows = Json::array();
  for (const auto& [method, sweeps] : {std::pair{"hosvd", "0"}, {"hooi", "5"}, {"cp", "50"}}) {
    CommandLine own = decompose_line(file, method, 10);
    if (std::string_view(sweeps) != "0")
      own.insert(own.end(), {"--tolerance", "0", "--iterations", sweeps});
    const std::vector<Finished> runs = race(call,
                                            {own,
                                             {python, "-c", kTensorLy, file, method, sweeps,
                                              call.text("svd").value_or("randomized_svd")}},
                                            3);
    rows.push_back({{"method", method}, {"sweeps", sweeps}});
    rows.back().update(comparison(runs[0], Json::parse(runs[0].out).at("fit"), runs[1],
                                  to_number(trim(runs[1].out)).value_or(NAN)));
  }
  print_results(call, rows);
}

}  // namespace

Command dense_benchmark() {
  return {.name = "dense",
          .usage = "[--size N]",
          .summary = "Time the three methods at rank 10 on a dense cube, beside TensorLy",
          .least_operands = 0,
          .most_operands = 0,
          .groups = {{"Options",
                      {{"size", "N", "of each side (default: 300)"},
                       {"svd", "NAME", "TensorLy's (default: randomized_svd, its fastest)"},
                       {"python", "PROGRAM", "one that has TensorLy (default: python3)"},
                       repeats_option(3)}}},
          .examples = {"--threads 2"},
          .run = run_dense};
}

}  // namespace cubesvd::app
