#include <fmt/format.h>

#include "benchmarks.hpp"
#include "cubesvd/data/text.hpp"
#include "race.hpp"

namespace cubesvd::app {
namespace {

// The script prints its own running time, which leaves out Python's start-up.
constexpr const char* kPandas = R"(
import sys, time, pandas
start = time.perf_counter()
table = pandas.read_csv(sys.argv[1], usecols=[0, 1, 2])
codes = [pandas.factorize(table[column]) for column in table]
print(time.perf_counter() - start))";

void run_load(const Call& call) {
  const ScratchFolder scratch;
  const std::string file = scratch / "taggings.csv";
  const std::string cubesvd = sibling_program("cubesvd");
  Json rows = Json::array();
  std::optional<Finished> first;
  for (const Index scale : call.has("scale") ? call.sizes("scale") : Shape{1, 10}) {
    run_once({cubesvd, "generate", "--scale", fmt::to_string(scale), "-o", file});
    if (call.has("shuffle"))
      run_once({"sh", "-c",
                R"({ head -n 1 "$0"; tail -n +2 "$0" | shuf; } >"$0.new" && mv "$0.new" "$0")",
                file});
    const std::vector<Finished> runs =
        race(call, {{cubesvd, "info", file, "--json"},
                    {call.text("python").value_or("python3"), "-c", kPandas, file}});
    if (!first) first = runs[0];
    const double peer_seconds = to_number(trim(runs[1].out)).value_or(NAN);
    rows.push_back({{"rows", Json::parse(runs[0].out).at("entries")},
                    {"seconds", runs[0].seconds},
                    {"MiB", mebibytes(runs[0].peak_bytes)},
                    {"pandas_seconds", peer_seconds},
                    {"pandas_MiB", mebibytes(runs[1].peak_bytes)},
                    {"speed_ratio", peer_seconds / runs[0].seconds},
                    {"time_growth", runs[0].seconds / first->seconds},
                    {"memory_growth", runs[0].peak_bytes / first->peak_bytes}});
  }
  print_results(call, rows);
}

}  // namespace

Command load_benchmark() {
  return {
      .name = "load",
      .usage = "[--scale S,...]",
      .summary = "Time the loading of text-labelled rows, beside pandas",
      .least_operands = 0,
      .most_operands = 0,
      .groups = {{"Options",
                  {{"scale", "S,...", "multiples of Artigo's 1.74 million rows (default: 1,10)"},
                   {"shuffle", "", "put the rows in random order"},
                   {"python", "PROGRAM", "one that has pandas (default: python3)"},
                   repeats_option()}}},
      .examples = {"--threads 2"},
      .run = run_load};
}

}  // namespace cubesvd::app
