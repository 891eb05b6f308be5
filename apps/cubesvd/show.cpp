#include "commands.hpp"
#include "common/output.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/store/model_file.hpp"

namespace cubesvd::app {
namespace {

void run_show(const Call& call) {
  if (call.has("lines") && !call.has("html")) throw InvalidArgument("--lines needs --html");
  check_output_options(call, {"html"});
  const Model model = load_decomposition(call.operands()[0], call.context());
  deliver(call, run_in_library("show", call, {&model}));
}

}  // namespace

Command show_command() {
  return {
      .name = "show",
      .usage = "MODEL [--html FILE]",
      .summary = "List a model's components with their top labels",
      .groups = option_groups("show"),
      .examples = {"model.npz", "model.npz -n 10 --components 3", "model.npz --html model.html"},
      .run = run_show};
}

}  // namespace cubesvd::app
