#include "commands.hpp"
#include "common/input.hpp"
#include "common/output.hpp"
#include "cubesvd/store/model_file.hpp"

namespace cubesvd::app {
namespace {

void run_info(const Call& call) {
  const std::string& path = call.operands()[0];
  if (call.operands().size() > 1 || !is_model_file(path))
    return deliver(call, run_on_input("info", call));
  call.refuse_without(input_section(), "data as the input, and this is a model");
  print_report(call, load_model(path, call.context()));
}

}  // namespace

Command info_command() {
  return {.name = "info",
          .usage = "INPUT...|MODEL",
          .summary = "Give the modes, shape, entries and norm of data or of a model",
          .most_operands = Command::kAny,
          .groups = option_groups("info"),
          .examples = {"tags.csv", "sales.csv --columns shop,product,week --value units",
                       "model.npz --json"},
          .run = run_info};
}

}  // namespace cubesvd::app
