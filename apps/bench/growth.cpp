#include <fmt/format.h>

#include <fstream>

#include "bench/benchmarks.hpp"
#include "bench/race.hpp"
#include "cubesvd/base/random.hpp"

namespace cubesvd::app {
namespace {

struct DataShape {
  std::string name;
  /// Returns row `i` of a CSV file that has `rows` rows.
  std::string (*row)(Count i, Count rows);
  CommandLine command;
};

// Each post has three consecutive rows. The nested draws favour low ids, which skews the counts.
std::string ordinary_row(Count i, Count rows) {
  Random random(i / 3);
  const Count user = random.below(1 + random.below(rows / 30));
  const Count item = random.below(1 + random.below(rows / 6));
  const Count tag = Random(i).below(1 + random.below(rows / 6));
  return fmt::format("u{},p{},t{}", user, item, tag);
}

// Returns `row` five times in six, and otherwise an ordinary row.
std::string mostly(const std::string& row, Count i, Count rows) {
  return i % 6 == 0 ? ordinary_row(i / 6, rows) : row;
}

void run_growth(const Call& call) {
  const ScratchFolder scratch;
  const CommandLine train{"train", "-o", scratch / "model.npz"};
  const std::vector<DataShape> shapes{
      {"ordinary", ordinary_row, train},
      {"one post", [](Count i, Count rows) { return mostly(fmt::format("u0,p0,t{}", i), i, rows); },
       train},
      {"one user",
       [](Count i, Count rows) { return mostly(fmt::format("u0,p{},t{}", i, i / 2), i, rows); },
       train},
      {"one item",
       [](Count i, Count rows) { return mostly(fmt::format("u{},p0,t{}", i, i / 2), i, rows); },
       train},
      {"one tag",
       [](Count i, Count rows) { return mostly(fmt::format("u{},p{},t0", i / 2, i), i, rows); },
       train},
      // A path of users and items, which the 2-core peels off from its ends, one row at a time. The
      // first four rows form a cycle, so that the core is not empty.
      {"chain",
       [](Count i, Count) {
         return i < 4 ? fmt::format("a{},b{},t", i / 2, i % 2)
                      : fmt::format("u{},p{},t", (i + 1) / 2, i / 2);
       },
       {"info", "--core", "2"}}};
  Json results = Json::array();
  for (const auto& [name, row, command] : shapes) {
    std::vector<Finished> runs;
    for (const Count factor : {1, 10}) {
      const Count rows = factor * call.integer("rows", 100).value_or(6000);
      std::ofstream file(scratch / "rows.csv");
      file << "user,item,tag\n";
      for (Count i = 0; i < rows; ++i) file << row(i, rows) << '\n';
      file.close();
      CommandLine line{sibling_program("cubesvd")};
      line.insert(line.end(), command.begin(), command.end());
      line.push_back(scratch / "rows.csv");
      runs.push_back(race(call, {line}, 1)[0]);
    }
    results.push_back({{"shape", name},
                       {"command", command[0]},
                       {"seconds", runs[0].seconds},
                       {"seconds_10x", runs[1].seconds},
                       {"time_growth", runs[1].seconds / runs[0].seconds},
                       {"MiB_10x", mebibytes(runs[1].peak_bytes)},
                       {"memory_growth", runs[1].peak_bytes / runs[0].peak_bytes}});
  }
  print_results(call, results);
}

}  // namespace

Command growth_benchmark() {
  return {.name = "growth",
          .usage = "[--rows N]",
          .summary = "Time commands on awkward shapes of data, at one size and at ten times that",
          .least_operands = 0,
          .most_operands = 0,
          .groups = {{"Options", {{"rows", "N", "of the smaller size (default: 6000)"}}}},
          .examples = {"--rows 6000"},
          .run = run_growth};
}

}  // namespace cubesvd::app
