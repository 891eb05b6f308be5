#include "commands.hpp"
#include "common/output.hpp"
#include "cubesvd/store/model_file.hpp"

namespace cubesvd::app {
namespace {

void run_similar(const Call& call) {
  const Model model = load_model(call.operands()[0], call.context());
  deliver(call, run_in_library("similar", call.with_operands_as("label"), {&model}));
}

}  // namespace

Command similar_command() {
  return {.name = "similar",
          .usage = "MODEL --mode M (LABEL | --pairs) [--cosine] [-n N]",
          .summary = "Find the labels nearest to one, in any mode",
          .most_operands = 2,
          .groups = option_groups("similar"),
          .examples = {"model.npz --mode tag sunset", "model.npz --mode tag --pairs -n 50",
                       "model.npz --mode 1 -n 3 -- -a-label-with-a-dash"},
          .run = run_similar};
}

}  // namespace cubesvd::app
