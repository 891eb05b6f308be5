#include <fmt/format.h>

#include <cmath>

#include "benchmarks.hpp"
#include "cubesvd/data/text.hpp"
#include "race.hpp"

namespace cubesvd::app {
namespace {

void run_hosvd(const Call& call) {
  const std::string& input = call.operands()[0];
  const ScratchFolder scratch;
  Json rows = Json::array();
  for (const Index rank : call.has("rank") ? call.sizes("rank") : Shape{10, 50, 100}) {
    std::vector<CommandLine> runners{decompose_line(input, "hosvd", rank)};
    if (!call.has("no-save")) runners[0].insert(runners[0].end(), {"-o", scratch / "model.npz"});
    if (const auto script = call.text("baseline")) {
      runners.push_back(
          {call.text("python").value_or("python3"), *script, input, fmt::to_string(rank)});
    }
    const std::vector<Finished> runs = race(call, runners);
    Json row{{"rank", rank},
             {"seconds", runs[0].seconds},
             {"MiB", mebibytes(runs[0].peak_bytes)},
             {"fit", Json::parse(runs[0].out).at("fit")}};
    if (runs.size() > 1) {
      row.update(
          comparison(runs[0], row.at("fit"), runs[1], to_number(trim(runs[1].out)).value_or(NAN)));
    }
    rows.push_back(std::move(row));
  }
  print_results(call, rows);
}

}  // namespace

Command hosvd_benchmark() {
  return {.name = "hosvd",
          .usage = "FILE.tns [--baseline SCRIPT]",
          .summary = "Time HO-SVD as a whole process, beside a Python baseline",
          .groups = {{"Options",
                      {{"baseline", "SCRIPT", "takes the file and a rank, and prints the fit"},
                       {"python", "PROGRAM", "runs the script (default: python3)"},
                       {"rank", "R,...", "the ranks to try (default: 10,50,100)"},
                       {"no-save", "", "write no model, as the baseline writes none"},
                       repeats_option()}}},
          .examples = {"artigo.tns --baseline apps/bench/scipy_hosvd.py --threads 2"},
          .run = run_hosvd};
}

}  // namespace cubesvd::app
