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

using Labels = std::vector<std::string>;
using Ask = Answer (*)(const Model& model, const Labels& tagging);

const std::array<std::pair<const char*, Ask>, 7> kQuestions{{
    {"tags",
     [](const Model& model, const Labels& at) {
       return recommend(model, {at[kUser], at[kItem]});
     }},
    {"tags by prefix",
     [](const Model& model, const Labels& at) {
       return recommend(model, {at[kUser], at[kItem]}, 5, Hints::none,
                        {.prefix = at[kTag].substr(0, 2)});
     }},
    {"items for a user and a tag",
     [](const Model& model, const Labels& at) { return rank_labels(model, kItem, at); }},
    {"items for a tag",
     [](const Model& model, const Labels& at) {
       return rank_labels(model, kItem, {"", "", at[kTag]});
     }},
    {"items for a user",
     [](const Model& model, const Labels& at) {
       return rank_labels(model, kItem, {at[kUser], "", ""});
     }},
    {"similar tags",
     [](const Model& model, const Labels& at) { return similar(model, kTag, at[kTag]); }},
    {"similar items",
     [](const Model& model, const Labels& at) { return similar(model, kItem, at[kItem]); }},
}};

// Labels are drawn in proportion to their frequency in the model's taggings.
std::vector<double> sorted_query_seconds(const Model& model, Ask ask, std::uint64_t seed) {
  const SparseTensor& taggings = taggings_of(model);
  Random random(seed);
  std::vector<double> seconds(kQueries);
  for (double& taken : seconds) {
    const Count entry = random.below(taggings.size());
    Labels tagging;
    for (const Mode mode : {kUser, kItem, kTag}) {
      // The item comes from another tagging, so that the post is new.
      const Count from = mode == kItem ? random.below(taggings.size()) : entry;
      tagging.push_back(model.modes[mode].label(taggings.coordinates(mode)[from]));
    }
    const Stopwatch stopwatch;
    std::ignore = ask(model, tagging);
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
  // Train all models before loading any, because a child process inherits its parent's peak memory.
  const std::vector<Finished> runs = race(call, runners, 1);
  Json rows = Json::array();
  for (Count i = 0; i < methods.size(); ++i) {
    const Stopwatch stopwatch;
    const Model model = load_model(scratch / methods[i], call.context());
    const double load_seconds = stopwatch.seconds();
    for (const auto& [question, ask] : kQuestions) {
      const std::vector<double> seconds = sorted_query_seconds(model, ask, call.seed());
      rows.push_back({{"method", methods[i]},
                      {"question", question},
                      {"train_seconds", runs[i].seconds},
                      {"train_MiB", mebibytes(runs[i].peak_bytes)},
                      {"load_seconds", load_seconds},
                      {"median_query_ms", 1000 * seconds[kQueries / 2]},
                      {"p99_query_ms", 1000 * seconds[kQueries * 99 / 100]}});
    }
  }
  print_results(call, rows);
}

}  // namespace

Command recommend_benchmark() {
  return {
      .name = "recommend",
      .usage = "INPUT [--method M,...]",
      .summary =
          "Time the training of recommenders, and each kind of question on the loaded models",
      .groups = {{"Options", {{"method", "M,...", "default: auto,hosvd,mix"}, repeats_option(1)}}},
      .examples = {"artigo.tns --threads 2"},
      .run = run_recommend};
}

}  // namespace cubesvd::app
