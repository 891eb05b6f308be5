#include "commands.hpp"
#include "common/input.hpp"
#include "common/output.hpp"

namespace cubesvd::app {
namespace {

void run_evaluate(const Call& call) {
  check_output_options(call, {"html"});
  deliver(call, run_on_input("evaluate", call));
}

}  // namespace

Command evaluate_command() {
  return {.name = "evaluate",
          .usage =
              "INPUT... (--test FILE | --split random|temporal|last|last-post | --cut TIME) "
              "[--method M,...]",
          .summary = "Measure how well methods predict held-out tags, labels or values",
          .most_operands = Command::kAny,
          .groups = option_groups("evaluate"),
          .examples =
              {"tags.csv --split last-post --method auto,mix,hosvd",
               "train.csv --test test.csv --method all --json",
               "facts.csv --columns head,relation,tail --predict tail --split random",
               "ratings.csv --columns user,film --value stars --missing ignore --split random",
               "tags.csv --top 100 --split random --method hosvd,svd --rank auto --html f.html"},
          .run = run_evaluate};
}

}  // namespace cubesvd::app
