#include "commands.hpp"
#include "common/answers.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/store/model_file.hpp"

namespace cubesvd::app {
namespace {

void run_query(const Call& call) {
  const std::string from_name = call.required("mode");
  const Count count = call.integer("count").value_or(10);
  const Model model = load_decomposition(call.operands()[0], call.context());
  const Mode from = find_mode(model.modes, from_name);
  const Mode target = model.modes.size() == 2 && !call.has("for")
                          ? 1 - from
                          : find_mode(model.modes, call.required("for"));
  print_answer(
      call,
      search(model, from, {call.operands().begin() + 1, call.operands().end()}, target, count),
      model.modes[target].name(), "score");
}

}  // namespace

Command query_command() {
  return {.name = "query",
          .usage = "MODEL --mode M --for M2 LABEL... [-n N]",
          .summary = "Search one mode by labels or words of another: LSI, and TOPHITS under CP",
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
