#include <fmt/format.h>

#include "commands.hpp"
#include "common/input.hpp"
#include "common/output.hpp"
#include "common/summary.hpp"
#include "training.hpp"

namespace cubesvd::app {
namespace {

void run_train(const Call& call) {
  RecommenderOptions options = recommender_options(call, call.text("method").value_or("auto"));
  const std::string output = call.required("output");
  check_model_output(call);
  const Dataset data = read_taggings(call);
  choose_ranks(call, data, SplitKind::random, options);
  const auto [model, report] = train(data, options, call.context());
  call.notify(report.notices);
  write_model_output(call, model);

  if (call.has("json")) {
    Json json = summary_json(model);
    json["seconds"] = report.seconds;
    return print_json(json);
  }
  print(fmt::format("trained {} on {} taggings ({}, {} times) in {:.1f} s\n", model.method,
                    model.entries, fmt::join(data.shape(), " x "),
                    data.times().empty() ? "without" : "with", report.seconds));
}

}  // namespace

Command train_command() {
  return {.name = "train",
          .usage = "INPUT... [--method M] -o MODEL",
          .summary = "Train a tag recommender on user, item and tag rows",
          .most_operands = Command::kAny,
          .groups = {training_option_group(
                         {{"method", "M",
                           fmt::format("{} (default: auto)", fmt::join(recommender_names(), ", "))},
                          {"output,o", "MODEL", "where to save it"}}),
                     input_option_group()},
          .examples = {"tags.csv -o model.npz", "tags.csv --method hosvd --rank auto -o model.npz"},
          .run = run_train};
}

}  // namespace cubesvd::app
