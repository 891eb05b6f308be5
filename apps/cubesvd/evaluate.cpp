#include "commands.hpp"
#include "common/decomposing.hpp"
#include "common/input.hpp"
#include "common/output.hpp"
#include "training.hpp"

namespace cubesvd::app {
namespace {

void run_evaluate(const Call& call) {
  check_output_options(call, {"html"});
  deliver(call, run_on_input("evaluate", call));
}

}  // namespace

Command evaluate_command() {
  return {
      .name = "evaluate",
      .usage = "INPUT... (--test FILE | --split random|temporal|last-post) [--method M,...]",
      .summary = "Measure how well methods predict held-out tags, labels or values",
      .most_operands = Command::kAny,
      .groups =
          {training_option_group(
               {{"test", "FILE", "the held-out rows; INPUT is then all for training"},
                {"split", "KIND,...",
                 "hold out a random tenth, the newest tenth (temporal), or each user's last-post"},
                {"method", "M,...",
                 "all, or some of these\n" + method_help(recommender_methods(), "auto") +
                     "\nWith --predict: auto, popular, mix, count, hosvd, softmax-cp\nWith "
                     "--missing ignore: cp (default) or hooi"},
                {"ridge", "X", "with --missing ignore, as in decompose"},
                {"html", "FILE", "write a page with precision-recall curves"}}),
           input_option_group()},
      .examples =
          {"tags.csv --split last-post --method auto,mix,hosvd",
           "train.csv --test test.csv --method all --json",
           "facts.csv --columns head,relation,tail --predict tail --split random",
           "ratings.csv --columns user,film --value stars --missing ignore --split random",
           "tags.csv --top 100 --split random --method hosvd,svd --rank auto --html f.html"},
      .run = run_evaluate};
}

}  // namespace cubesvd::app
