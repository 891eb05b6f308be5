#include "commands.hpp"
#include "common/output.hpp"
#include "cubesvd/store/model_file.hpp"

namespace cubesvd::app {
namespace {

void run_similar(const Call& call) {
  const std::string mode = call.required("mode");
  const Count count = call.integer("count").value_or(10);
  const Answer answer = similar(load_decomposition(call.operands()[0], call.context()), mode,
                                call.operands()[1], count);
  call.notify(answer.notices);
  print_report(call, answer);
}

}  // namespace

Command similar_command() {
  return {.name = "similar",
          .usage = "MODEL --mode M LABEL [-n N]",
          .summary = "Find the labels nearest to one, in any mode",
          .least_operands = 2,
          .most_operands = 2,
          .groups = {{"Options",
                      {{"mode", "M", "the label's mode, by name or number"},
                       {"count,n", "N", "how many (default: 10)"}}}},
          .examples = {"model.npz --mode tag sunset",
                       "model.npz --mode 1 -n 3 -- -a-label-with-a-dash"},
          .run = run_similar};
}

}  // namespace cubesvd::app
