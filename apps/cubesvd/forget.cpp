#include "commands.hpp"
#include "common/output.hpp"
#include "cubesvd/store/model_file.hpp"

namespace cubesvd::app {
namespace {

void run_forget(const Call& call) {
  std::ignore = call.required("output");
  std::ignore = call.required("mode");
  check_model_output(call, /*replaceable=*/1);
  const Model model = load_model(call.operands()[0], call.context());
  const Outcome outcome = run_in_library("forget", call.with_operands_as("label"), {&model});
  write_model_output(call, outcome.made->value);
  if (call.has("json")) outcome.json(print);
}

}  // namespace

Command forget_command() {
  return {.name = "forget",
          .usage = "MODEL --mode M LABEL... -o MODEL",
          .summary = "Take users or other labels, and their rows, out of a model",
          .least_operands = 2,
          .most_operands = Command::kAny,
          .groups = option_groups("forget"),
          .examples = {"model.npz --mode user ada ben -o model.npz"},
          .run = run_forget};
}

}  // namespace cubesvd::app
