#include "commands.hpp"
#include "common/input.hpp"
#include "common/output.hpp"
#include "common/summary.hpp"
#include "cubesvd/store/model_file.hpp"
#include "folding.hpp"

namespace cubesvd::app {
namespace {

void run_fold_in(const Call& call) {
  std::ignore = call.required("output");
  // The model may be replaced by its own extension, so only the data counts as input here.
  check_model_output(call, 1);
  const Model model =
      fold_in_file(call, load_model(call.operands()[0], call.context()), call.operands()[1]);
  write_model_output(call, model);
  if (call.has("json")) print_json(summary_json(model));
}

}  // namespace

Command fold_in_command() {
  return {.name = "fold-in",
          .usage = "MODEL INPUT -o MODEL",
          .summary = "Add new users, items or other labels to a model without training it again",
          .least_operands = 2,
          .most_operands = 2,
          .groups = {{"Options",
                      {{"output,o", "MODEL", "where to save the result; it may be the same file"}}},
                     input_option_group()},
          .examples = {"model.npz today.csv -o model.npz"},
          .run = run_fold_in};
}

}  // namespace cubesvd::app
