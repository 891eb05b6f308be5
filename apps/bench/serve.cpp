#include <fmt/format.h>
#include <fmt/ranges.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "bench/harness/http_client.hpp"
#include "bench/harness/running_service.hpp"
#include "benchmarks.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/base/random.hpp"
#include "cubesvd/store/model_file.hpp"
#include "race.hpp"

namespace cubesvd::app {
namespace {

// A Lua script for wrk. It cycles through the paths in a file, and prints the results as JSON.
constexpr const char* kScript = R"(
local paths, last = {}, 0
function init(arguments)
  for line in io.lines(arguments[1]) do
    paths[#paths + 1] = wrk.format("GET", line)
  end
end
function request()
  last = last % #paths + 1
  return paths[last]
end
function done(all, latency)
  local e = all.errors
  io.write(string.format('{"requests_per_second": %f, "errors": %d, "median_ms": %f, "p99_ms": %f}',
    all.requests / all.duration * 1e6, e.connect + e.read + e.write + e.status + e.timeout,
    latency:percentile(50) / 1000, latency:percentile(99) / 1000))
end)";

// Users and items are drawn in proportion to their frequency in the model's taggings.
void write_paths(const Call& call, const std::string& file) {
  constexpr Count kPaths = 20'000;
  const Model model = load_model(call.operands()[0], call.context());
  const SparseTensor& taggings = taggings_of(model);
  Random random(call.seed());
  std::ofstream paths(file);
  const auto draw = [&](Mode mode) {
    const Index label = taggings.coordinates(mode)[random.below(taggings.size())];
    return percent_encoded(model.modes[mode].label(label));
  };
  for (Count i = 0; i < kPaths; ++i)
    paths << "/recommend?user=" << draw(kUser) << "&item=" << draw(kItem) << '\n';
}

void run_serve(const Call& call) {
  constexpr Count kSecondsPerReload = 2;
  const Count seconds = call.integer("seconds", kSecondsPerReload).value_or(10);
  const ScratchFolder scratch;
  write_paths(call, scratch / "paths");
  std::ofstream(scratch / "script.lua") << kScript;
  RunningService service(call.operands()[0]);
  Json rows = Json::array();
  for (Count round = 0; round < call.integer("repeats").value_or(kDefaultRepeats); ++round) {
    Process load({"wrk", "-t1", "-c64", fmt::format("-d{}s", seconds), "-s", scratch / "script.lua",
                  fmt::format("http://127.0.0.1:{}", service.port()), "--", scratch / "paths"});
    const Count reloads = round == 0 ? 0 : seconds / kSecondsPerReload - 1;
    for (Count i = 0; i < reloads; ++i) {
      std::this_thread::sleep_for(std::chrono::seconds(kSecondsPerReload));
      service.send(SIGHUP);
    }
    const Finished finished = load.wait();
    if (finished.status != 0) throw Error("wrk failed: " + finished.err);
    Json row{{"reloads", reloads}};
    row.update(Json::parse(finished.out.substr(finished.out.rfind('{'))));
    std::this_thread::sleep_for(std::chrono::seconds(1));
    row["MiB_after"] = mebibytes(service.process().resident_bytes());
    rows.push_back(std::move(row));
  }
  print_results(call, rows);
}

}  // namespace

Command serve_benchmark() {
  return {.name = "serve",
          .usage = "MODEL",
          .summary =
              "Load cubesvd-serve with wrk on 64 connections, with reloads after the first round",
          .groups = {{"Options",
                      {{"seconds", "N", "of each round (default: 10)"},
                       {"repeats", "N", "rounds (default: 5)"}}}},
          .examples = {"lastfm.npz"},
          .run = run_serve};
}

}  // namespace cubesvd::app
