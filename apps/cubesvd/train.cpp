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

  const OpenInput input(call, call.operands());
  InputOptions reading = input_options(call);
  reading.columns.are_taggings = options.predicted.empty();
  reading.needs_counts = !options.predicted.empty();
  const Dataset data = call.take(read_dataset(input.get(), reading, call.context()));
  const Result<Model> result = train(data, options, call.context());
  write_model_output(call, result);
  print_report(call, result);
}

}  // namespace

Command train_command() {
  return {
      .name = "train",
      .usage = "INPUT... [--predict COL | --method M] -o MODEL",
      .summary = "Learn to suggest tags and items, or to predict any column of a table",
      .most_operands = Command::kAny,
      .groups = {training_option_group({{"method", "M", method_help(recommender_methods(), "auto")},
                                        {"output,o", "MODEL", "where to save it"}}),
                 input_option_group()},
      .examples = {"tags.csv -o model.npz",
                   "facts.csv --columns head,relation,tail --predict tail -o model.npz",
                   "tags.csv --method hosvd --rank auto -o model.npz"},
      .run = run_train};
}

}  // namespace cubesvd::app
