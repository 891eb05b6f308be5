#include <fmt/format.h>

#include <algorithm>

#include "benchmarks.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "race.hpp"

namespace cubesvd::app {
namespace {

double last_fit(const Finished& splatt) { return last_number_after("fit = ", splatt); }

CommandLine ours(const Call& call, const std::string& method, Index rank, Count sweeps) {
  return decompose_line(call.operands()[0], method, rank,
                        {"--iterations", fmt::to_string(sweeps), "--tolerance", "0"});
}

CommandLine theirs(const Call& call, const std::string& command, Index rank) {
  return {call.required(command),
          command,
          call.operands()[0],
          "-r",
          fmt::to_string(rank),
          "-t",
          fmt::to_string(call.context().thread_count()),
          "--seed",
          "1",
          "--nowrite"};
}

Json compare(const Call& call, const std::string& method, Index rank, const CommandLine& own,
             const CommandLine& peer) {
  const std::vector<Finished> runs = race(call, {own, peer}, 3);
  const Json result = Json::parse(runs[0].out);
  Json row{{"method", method}, {"rank", rank}, {"sweeps", result.at("iterations")}};
  row.update(comparison(runs[0], result.at("fit"), runs[1], last_fit(runs[1])));
  return row;
}

// cubesvd runs for as many sweeps as it needs to reach SPLATT's final fit.
Json race_hooi(const Call& call, Index rank) {
  constexpr Count kMostSweeps = 30;
  const CommandLine peer = theirs(call, "tucker", rank);
  const std::vector<double> fits =
      Json::parse(run_once(ours(call, "hooi", rank, kMostSweeps)).out).at("fits");
  const auto sweeps_to = [&](double target) {
    const Count below = std::ranges::count_if(fits, [&](double fit) { return fit < target; });
    return std::min(below + 1, kMostSweeps);
  };
  // SPLATT's fit varies a little from run to run. If the timed run fits better than expected,
  // repeat the comparison with more sweeps.
  Count sweeps = sweeps_to(last_fit(run_once(peer)));
  while (true) {
    Json row = compare(call, "hooi", rank, ours(call, "hooi", rank, sweeps), peer);
    if (sweeps_to(row.at("peer_fit")) <= sweeps) return row;
    sweeps = sweeps_to(row.at("peer_fit"));
  }
}

Json race_cp(const Call& call, Index rank) {
  constexpr Count kSweeps = 50;
  CommandLine own = ours(call, "cp", rank, kSweeps);
  CommandLine peer = theirs(call, "cpd", rank);
  own.insert(own.end(), {"--restarts", "1"});
  peer.insert(peer.end(), {"-i", fmt::to_string(kSweeps), "--tol", "0"});
  return compare(call, "cp", rank, own, peer);
}

void run_splatt(const Call& call) {
  if (!call.has("tucker") && !call.has("cpd")) throw InvalidArgument("give --tucker or --cpd");
  Json rows = Json::array();
  if (call.has("tucker")) {
    for (const Index rank : call.has("rank") ? call.sizes("rank") : Shape{10, 32})
      rows.push_back(race_hooi(call, rank));
  }
  if (call.has("cpd"))
    rows.push_back(race_cp(call, static_cast<Index>(call.integer("cp-rank").value_or(32))));
  print_results(call, rows);
}

}  // namespace

Command splatt_benchmark() {
  return {.name = "splatt",
          .usage = "FILE.tns [--tucker PROGRAM] [--cpd PROGRAM]",
          .summary = "Time HOOI and CP as whole processes, beside SPLATT",
          .groups = {{"Options",
                      {{"tucker", "PROGRAM", "a splatt that has the tucker command"},
                       {"cpd", "PROGRAM", "a splatt for CP"},
                       {"rank", "R,...", "of HOOI (default: 10,32)"},
                       {"cp-rank", "R", "default: 32"},
                       repeats_option(3)}}},
          .examples = {"artigo.tns --tucker ./splatt --cpd ./splatt --threads 2"},
          .run = run_splatt};
}

}  // namespace cubesvd::app
