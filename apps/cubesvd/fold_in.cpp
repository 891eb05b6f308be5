#include "commands.hpp"
#include "common/input.hpp"
#include "common/output.hpp"
#include "cubesvd/store/model_file.hpp"

namespace cubesvd::app {
namespace {

void run_fold_in(const Call& call) {
  std::ignore = call.required("output");
  // The output may overwrite the model, which is the first operand, but not the data.
  check_model_output(call, /*replaceable=*/1);
  const Result<Model> result =
      fold_in(load_model(call.operands()[0], call.context()),
              OpenInput(call, {call.operands()[1]}).get(), input_options(call), call.context());
  call.notify(result.report.notices);
  write_model_output(call, result.value);
  if (call.has("json")) write_json(print, result);
}

}  // namespace

Command fold_in_command() {
  return {.name = "fold-in",
          .usage = "MODEL INPUT -o MODEL",
          .summary = "Add new users, items or other labels to a model without training it again",
          .least_operands = 2,
          .most_operands = 2,
          .groups = option_groups("fold-in"),
          .examples = {"model.npz today.csv -o model.npz",
                       "model.npz other.csv --columns store,sku,week --value sold -o more.npz"},
          .run = run_fold_in};
}

}  // namespace cubesvd::app
