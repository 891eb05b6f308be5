#include "commands.hpp"
#include "common/input.hpp"
#include "common/summary.hpp"
#include "cubesvd/store/model_file.hpp"

namespace cubesvd::app {
namespace {

void run_info(const Call& call) {
  const auto describe = [&](const auto& subject) {
    call.has("json") ? print_json(summary_json(subject)) : print_summary(subject);
  };
  const std::string& path = call.operands()[0];
  call.operands().size() == 1 && is_model_file(path) ? describe(load_model(path, call.context()))
                                                     : describe(read_input(call));
}

}  // namespace

Command info_command() {
  return {.name = "info",
          .usage = "INPUT...|MODEL",
          .summary = "Give the modes, shape, entries and norm of data or of a model",
          .most_operands = Command::kAny,
          .groups = {input_option_group()},
          .examples = {"tags.csv", "sales.csv --columns shop,product,week --value units",
                       "model.npz --json"},
          .run = run_info};
}

}  // namespace cubesvd::app
