#include "commands.hpp"
#include "common/output.hpp"
#include "cubesvd/store/model_file.hpp"

namespace cubesvd::app {
namespace {

void run_query(const Call& call) {
  const Model model = load_model(call.operands()[0], call.context());
  deliver(call, run_in_library("query", call.with_operands_as("label"), {&model}));
}

}  // namespace

Command query_command() {
  return {.name = "query",
          .usage = "MODEL --mode M --for M2 LABEL... [-n N]",
          .summary = "Search one mode by labels or words of another",
          .least_operands = 2,
          .most_operands = Command::kAny,
          .groups = option_groups("query"),
          .examples = {"docs.npz --mode term --for document photo camera",
                       "links.npz --mode anchor --for target java"},
          .run = run_query};
}

}  // namespace cubesvd::app
