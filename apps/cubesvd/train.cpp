#include "commands.hpp"
#include "common/decomposing.hpp"
#include "common/input.hpp"
#include "common/output.hpp"
#include "training.hpp"

namespace cubesvd::app {
namespace {

void run_train(const Call& call) {
  RecommenderOptions options = recommender_options(call);
  options.method = call.text("method").value_or(options.method);
  require_valid(options);
  std::ignore = call.required("output");
  check_model_output(call);

  const Dataset data = call.take(
      read_taggings(OpenInput(call, call.operands()).get(), input_options(call), call.context()));
  const Result<Model> result = train(data, options, call.context());
  write_model_output(call, result);
  print_report(call, result);
}

}  // namespace

Command train_command() {
  return {
      .name = "train",
      .usage = "INPUT... [--method M] -o MODEL",
      .summary = "Train a tag recommender on user, item and tag rows",
      .most_operands = Command::kAny,
      .groups = {training_option_group({{"method", "M", method_help(recommender_methods(), "auto")},
                                        {"output,o", "MODEL", "where to save it"}}),
                 input_option_group()},
      .examples = {"tags.csv -o model.npz", "tags.csv --method hosvd --rank auto -o model.npz"},
      .run = run_train};
}

}  // namespace cubesvd::app
