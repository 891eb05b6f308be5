#include "commands.hpp"
#include "common/output.hpp"
#include "cubesvd/store/model_file.hpp"

namespace cubesvd::app {
namespace {

void run_forget(const Call& call) {
  std::ignore = call.required("output");
  std::ignore = call.required("mode");
  check_model_output(call, 1);
  const Model model = load_model(call.operands()[0], call.context());
  const Outcome outcome = run_in_library("forget", call.with_operands_as("label"), {&model});
  write_model_output(call, outcome.made->value);
  if (call.has("json")) outcome.json(print);
}

}  // namespace

Command forget_command() {
  return {
      .name = "forget",
      .usage = "MODEL --mode M LABEL... -o MODEL",
      .summary = "Take users or other labels, and their rows, out of a model",
      .least_operands = 2,
      .most_operands = Command::kAny,
      .groups = {{"Options",
                  {{"mode", "M", "the labels' mode, by name or number"},
                   {"by", "id|name",
                    "what the labels are (default: ids, and one that is only a display name is an "
                    "error)"},
                   {"keep-orphans", "",
                    "for a decomposition that does not record who had which label: go on, though "
                    "labels that only these users had stay"},
                   {"output,o", "MODEL", "where to save the result; it may be the same file"}}}},
      .examples = {"model.npz --mode user ada ben -o model.npz"},
      .run = run_forget};
}

}  // namespace cubesvd::app
