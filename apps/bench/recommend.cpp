#include <fmt/format.h>

#include <algorithm>

#include "benchmarks.hpp"
#include "cubesvd/base/random.hpp"
#include "cubesvd/model/queries.hpp"
#include "cubesvd/store/model_file.hpp"
#include "race.hpp"

namespace cubesvd::app {
namespace {

constexpr Count kQueries = 2000;

// Users and items are drawn as often as they post, so the busiest are asked about most.
std::vector<double> sorted_query_seconds(const Model& model, std::uint64_t seed) {
  const auto& posts = model.recommender->taggings().posts();
  Random random(seed);
  std::vector<double> seconds(kQueries);
  for (double& taken : seconds) {
    const Request request{model.modes[kUser].label(posts[random.below(posts.size())].user),
                          model.modes[kItem].label(posts[random.below(posts.size())].item)};
    const Stopwatch stopwatch;
    std::ignore = recommend(model, request, 5);
    taken = stopwatch.seconds();
  }
  std::ranges::sort(seconds);
  return seconds;
}

void run_recommend(const Call& call) {
  const ScratchFolder scratch;
  const std::vector<std::string> methods =
      call.has("method") ? call.list("method") : std::vector<std::string>{"auto", "hosvd", "mix"};
  std::vector<CommandLine> runners(methods.size());
  std::ranges::transform(methods, runners.begin(), [&](const std::string& method) -> CommandLine {
    return {sibling_program("cubesvd"),
            "train",
            call.operands()[0],
            "--method",
            method,
            "-o",
            scratch / method};
  });
  // All train first: a child's peak memory counts from that of the process which starts it.
  const std::vector<Finished> runs = race(call, runners, 1);
  Json rows = Json::array();
  for (Count i = 0; i < methods.size(); ++i) {
    const Stopwatch stopwatch;
    const Model model = load_model(scratch / methods[i], call.context());
    const double load_seconds = stopwatch.seconds();
    const std::vector<double> seconds = sorted_query_seconds(model, call.seed());
    rows.push_back({{"method", methods[i]},
                    {"train_seconds", runs[i].seconds},
                    {"train_MiB", mebibytes(runs[i].peak_bytes)},
                    {"load_seconds", load_seconds},
                    {"median_query_ms", 1000 * seconds[kQueries / 2]},
                    {"p99_query_ms", 1000 * seconds[kQueries * 99 / 100]}});
  }
  print_results(call, rows);
}

}  // namespace

Command recommend_benchmark() {
  return {
      .name = "recommend",
      .usage = "INPUT [--method M,...]",
      .summary = "Time the training of recommenders, and top-5 queries on the loaded models",
      .groups = {{"Options", {{"method", "M,...", "default: auto,hosvd,mix"}, repeats_option(1)}}},
      .examples = {"artigo.tns --threads 2"},
      .run = run_recommend};
}

}  // namespace cubesvd::app
