#include <fmt/format.h>

#include "benchmarks.hpp"
#include "race.hpp"

namespace cubesvd::app {
namespace {

void run_scale(const Call& call) {
  const ScratchFolder scratch;
  const std::string file = scratch / "x.tns";
  const std::string cubesvd = sibling_program("cubesvd");
  Json rows = Json::array();
  for (const Index scale : call.has("scale") ? call.sizes("scale") : Shape{1, 10}) {
    run_once({cubesvd, "generate", "--scale", fmt::to_string(scale), "-o", file});
    const Finished run = race(call, {decompose_line(file, "hosvd", 10)}, 3)[0];
    const Json result = Json::parse(run.out);
    const double per_call =
        1000 * result.at("seconds").get<double>() / result.at("operator_calls").get<double>();
    rows.push_back({{"entries", result.at("entries")},
                    {"seconds", run.seconds},
                    {"calls", result.at("operator_calls")},
                    {"ms_per_call", per_call},
                    {"MiB", mebibytes(run.peak_bytes)}});
    rows.back().update(
        {{"call_growth", per_call / rows[0].at("ms_per_call").get<double>()},
         {"memory_growth", mebibytes(run.peak_bytes) / rows[0].at("MiB").get<double>()}});
  }
  print_results(call, rows);
}

}  // namespace

Command scale_benchmark() {
  return {.name = "scale",
          .usage = "[--scale S,...]",
          .summary = "Time HO-SVD at rank 10 on multiples of Artigo's entries and dimensions",
          .least_operands = 0,
          .most_operands = 0,
          .groups = {{"Options", {{"scale", "S,...", "default: 1,10"}, repeats_option(3)}}},
          .examples = {"--scale 1,10,58 --threads 2"},
          .run = run_scale};
}

}  // namespace cubesvd::app
