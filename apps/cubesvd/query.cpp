#include "commands.hpp"
#include "common/output.hpp"
#include "cubesvd/store/model_file.hpp"

namespace cubesvd::app {
namespace {

void run_query(const Call& call) {
  const std::string mode = call.required("mode");
  const Count count = call.integer("count").value_or(10);
  const Answer answer =
      search(load_model(call.operands()[0], call.context()), mode,
             {call.operands().begin() + 1, call.operands().end()}, call.text("for"), count);
  call.notify(answer.notices);
  print_report(call, answer);
}

}  // namespace

Command query_command() {
  return {.name = "query",
          .usage = "MODEL --mode M --for M2 LABEL... [-n N]",
          .summary = "Search one mode by labels or words of another",
          .least_operands = 2,
          .most_operands = Command::kAny,
          .groups = {{"Options",
                      {{"mode", "M", "the mode of the labels given"},
                       {"for", "M2", "the mode to search (default for a matrix: the other)"},
                       {"count,n", "N", "how many (default: 10)"}}}},
          .examples = {"docs.npz --mode term --for document photo camera",
                       "links.npz --mode anchor --for target java"},
          .run = run_query};
}

}  // namespace cubesvd::app
