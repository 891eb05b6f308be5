#include "commands.hpp"
#include "common/input.hpp"
#include "common/output.hpp"

namespace cubesvd::app {
namespace {

void run_train(const Call& call) {
  std::ignore = call.required("output");
  check_model_output(call);
  const Outcome outcome = run_on_input("train", call);
  write_model_output(call, outcome.made->value);
  deliver(call, outcome);
}

}  // namespace

Command train_command() {
  return {.name = "train",
          .usage = "INPUT... [--predict COL | --method M] -o MODEL",
          .summary = "Learn to suggest tags and items, or to predict any column of a table",
          .most_operands = Command::kAny,
          .groups = option_groups("train"),
          .examples = {"tags.csv -o model.npz",
                       "facts.csv --columns head,relation,tail --predict tail -o model.npz",
                       "tags.csv --method hosvd --rank auto -o model.npz"},
          .run = run_train};
}

}  // namespace cubesvd::app
