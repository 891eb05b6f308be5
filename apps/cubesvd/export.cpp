#include "commands.hpp"
#include "common/output.hpp"
#include "cubesvd/store/model_file.hpp"

namespace cubesvd::app {
namespace {

void run_export(const Call& call) {
  const Model model = load_decomposition(call.operands()[0], call.context());
  const bool goes_to_stdout = call.text("output").value_or("-") == "-";
  if (call.has("json") && goes_to_stdout)
    return write_factors_json(print, model, call.text("mode"));
  deliver(call, run_in_library("export", call, {&model}));
}

}  // namespace

Command export_command() {
  return {.name = "export",
          .usage = "MODEL [--mode M] [--to csv|npy] [-o FILE | -o FOLDER]",
          .summary = "Write a model's factors as labelled CSV or as NumPy arrays",
          .groups = option_groups("export"),
          .examples = {"model.npz > factors.csv", "model.npz --mode tag -o tags.csv",
                       "model.npz --to npy -o parts"},
          .run = run_export};
}

}  // namespace cubesvd::app
