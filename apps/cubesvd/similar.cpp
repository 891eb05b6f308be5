#include "commands.hpp"
#include "common/output.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/store/model_file.hpp"

namespace cubesvd::app {
namespace {

void run_similar(const Call& call) {
  const std::string mode = call.required("mode");
  const Count count = call.integer("count").value_or(10);
  if (call.has("pairs") == (call.operands().size() == 2))
    throw InvalidArgument("give either LABEL or --pairs");
  const Similarity similarity = call.has("cosine") ? Similarity::cosine : Similarity::usual;
  const Model model = load_model(call.operands()[0], call.context());
  if (call.has("pairs"))
    return print_report(call, similar_pairs(model, mode, count, similarity, call.context()));
  const Answer answer = similar(model, mode, call.operands()[1], count, similarity);
  call.notify(answer.notices);
  print_report(call, answer);
}

}  // namespace

Command similar_command() {
  return {.name = "similar",
          .usage = "MODEL --mode M (LABEL | --pairs) [--cosine] [-n N]",
          .summary = "Find the labels nearest to one, in any mode",

          .most_operands = 2,
          .groups = {{"Options",
                      {{"mode", "M", "the label's mode, by name or number"},
                       {"pairs", "", "list the likeliest synonyms"},
                       {"cosine", "", "use the plain cosine of the factor rows"},
                       {"count,n", "N", "how many (default: 10)"}}}},
          .examples = {"model.npz --mode tag sunset", "model.npz --mode tag --pairs -n 50",
                       "model.npz --mode 1 -n 3 -- -a-label-with-a-dash"},
          .run = run_similar};
}

}  // namespace cubesvd::app
