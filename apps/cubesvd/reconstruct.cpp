#include "commands.hpp"
#include "common/input.hpp"
#include "common/output.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/store/model_file.hpp"

namespace cubesvd::app {
namespace {

template <class Values>
void deliver_values(const Call& call, const Values& values) {
  const auto path = call.text("output");
  if (!path) return print_report(call, values);
  write_outputs(call, {file_of(values, *path)});
  if (call.has("json") && *path != "-") write_json(print, values, path);
}

void run_reconstruct(const Call& call) {
  call.require_apart("at", "batch");
  if (!call.has("output") && !call.has("at") && !call.has("batch"))
    throw InvalidArgument("give --at LABEL,LABEL,..., --batch FILE or -o FILE.npy");
  if (!call.has("batch")) call.refuse_without(input_section(), "--batch");
  check_output_options(call, {"output"});

  const Units units = call.has("model-scale") ? Units::model : Units::user;
  const Model model = load_decomposition(call.operands()[0], call.context());
  if (!call.has("batch"))
    return deliver_values(call,
                          call.take(reconstruct(model, call.list("at"), units, call.context())));
  deliver_values(call,
                 call.take(reconstruct_batch(model, OpenInput(call, call.texts("batch")).get(),
                                             input_options(call), units, call.context())));
}

}  // namespace

Command reconstruct_command() {
  return {.name = "reconstruct",
          .usage = "MODEL (--at LABEL,LABEL,... | --batch FILE | -o FILE.npy)",
          .summary =
              "Compute a cell, a fiber, a slice or the whole of the approximation, in your units",
          .groups = option_groups("reconstruct"),
          .examples = {"model.npz --at ada,photo7,sunset", "model.npz --at ada,photo7,:",
                       "model.npz --batch cells.csv", "model.npz -o approximation.npy"},
          .run = run_reconstruct};
}

}  // namespace cubesvd::app
