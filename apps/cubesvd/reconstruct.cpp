#include <fmt/format.h>

#include "commands.hpp"
#include "common/json.hpp"
#include "common/output.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/io/write.hpp"
#include "cubesvd/store/model_file.hpp"

namespace cubesvd::app {
namespace {

Selection select(const Vocabularies& modes, const std::vector<std::string>& labels) {
  if (labels.empty()) return Selection(modes.size());
  if (labels.size() != modes.size()) {
    throw InvalidArgument(
        fmt::format("--at takes {} labels ({}), not {}; put a label with a comma in double quotes",
                    modes.size(), fmt::join(names_of(modes), ","), labels.size()));
  }
  Selection selection(modes.size());
  for (Mode mode = 0; mode < modes.size(); ++mode) {
    // No label is empty, so that stands for the whole mode even where ":" is a label.
    const bool is_whole = labels[mode].empty() || (labels[mode] == ":" && !modes[mode].find(":"));
    if (!is_whole) selection[mode] = modes[mode].at(labels[mode]);
  }
  return selection;
}

void print_part_json(const Vocabularies& modes, const DenseTensor& part) {
  if (modes.empty()) return print_json({{"value", part.values()[0]}});
  Json json{{"modes", names_of(modes)}, {"shape", part.shape()}};
  for (const Vocabulary& mode : modes) json["labels"].push_back(mode.all_shown());
  json["values"] = part.values();
  print_json(json);
}

void run_reconstruct(const Call& call) {
  const auto output = call.text("output");
  if (!output && !call.has("at")) throw InvalidArgument("give --at LABEL,LABEL,... or -o FILE.npy");
  if (output) check_output(call, *output);
  const Model model = load_decomposition(call.operands()[0], call.context());
  const Selection selection = select(model.modes, call.list("at"));
  const DenseTensor part = reconstruct(*model.decomposition, selection, call.context());
  Vocabularies whole;
  for (Mode mode = 0; mode < selection.size(); ++mode) {
    if (!selection[mode]) whole.push_back(model.modes[mode]);
  }

  if (output) {
    const bool is_csv = *output == "-" || output->ends_with(".csv") || output->ends_with(".csv.gz");
    write_output(*output, [&](const Sink& sink) {
      is_csv ? write_cells_csv(sink, whole, part) : write_npy(sink, part);
    });
    if (call.has("json") && *output != "-")
      print_json({{"file", *output}, {"modes", names_of(whole)}, {"shape", part.shape()}});
  } else if (call.has("json")) {
    print_part_json(whole, part);
  } else if (whole.empty()) {
    print(fmt::format("{:.10g}\n", part.values()[0]));
  } else {
    write_cells_csv(print, whole, part);
  }
}

}  // namespace

Command reconstruct_command() {
  return {.name = "reconstruct",
          .usage = "MODEL (--at LABEL,LABEL,... | -o FILE.npy)",
          .summary = "Compute a cell, a fiber, a slice or the whole of the approximation",
          .groups = {{"Options",
                      {{"at", "LABEL,...", "one label per mode, or : for all of that mode"},
                       {"output,o", "FILE",
                        "write a NumPy array, or labelled rows if the name ends in .csv"}}}},
          .examples = {"model.npz --at ada,photo7,sunset",
                       "model.npz --at ada,photo7,:", "model.npz -o approximation.npy"},
          .run = run_reconstruct};
}

}  // namespace cubesvd::app
