#include "cubesvd/tasks/export.hpp"

#include "commands.hpp"
#include "common/output.hpp"
#include "cubesvd/store/model_file.hpp"

namespace cubesvd::app {
namespace {

void run_export(const Call& call) {
  constexpr std::array<std::string_view, 2> kKinds{"csv", "npy"};
  const ExportOptions options{call.text("mode"), call.choice<bool>("to", kKinds),
                              call.text("output").value_or("-")};
  const Model model = load_decomposition(call.operands()[0], call.context());
  if (call.has("json") && options.path == "-")
    return write_factors_json(print, model, options.mode);

  const Outputs outputs = export_model(model, options);
  write_outputs(call, outputs);
  if (call.has("json")) write_json(print, outputs);
}

}  // namespace

Command export_command() {
  return {
      .name = "export",
      .usage = "MODEL [--mode M] [--to csv|npy] [-o FILE | -o FOLDER]",
      .summary = "Write a model's factors as labelled CSV or as NumPy arrays",
      .groups = {{"Options",
                  {{"mode", "M", "only this mode's factor"},
                   {"to", "FORMAT", "csv or npy (default: csv, unless the name ends in .npy)"},
                   {"output,o", "PATH",
                    "a .csv or .npy file, or a folder for each factor, the core and the singular "
                    "values (default: standard output)"}}}},
      .examples = {"model.npz > factors.csv", "model.npz --mode tag -o tags.csv",
                   "model.npz --to npy -o parts"},
      .run = run_export};
}

}  // namespace cubesvd::app
