#include "commands.hpp"
#include "common/decomposing.hpp"
#include "common/input.hpp"
#include "common/output.hpp"
#include "training.hpp"

namespace cubesvd::app {
namespace {

void run_evaluate(const Call& call) {
  EvaluateOptions options{.training = recommender_options(call)};
  if (call.has("method")) options.methods = call.list("method");
  for (const std::string& name : call.list("split"))
    options.splits.push_back(static_cast<SplitKind>(to_choice("split", name, kSplitNames)));
  check_output_options(call, {"html"});

  const OpenInput input(call, call.operands());
  const OpenInput test(call, call.texts("test"));
  const Evaluation evaluation =
      call.take(evaluate(input.get(), call.has("test") ? std::optional(test.get()) : std::nullopt,
                         input_options(call), options, call.context()));
  print_report_and_page(call, evaluation, evaluation);
}

}  // namespace

Command evaluate_command() {
  return {
      .name = "evaluate",
      .usage = "INPUT... (--test FILE | --split random|temporal|last-post) [--method M,...]",
      .summary = "Measure how well recommenders predict held-out tags",
      .most_operands = Command::kAny,
      .groups =
          {training_option_group(
               {{"test", "FILE", "the held-out taggings; INPUT is then all for training"},
                {"split", "KIND,...",
                 "hold out a random tenth, the newest tenth (temporal), or each user's last-post"},
                {"method", "M,...",
                 "all, or some of these\n" + method_help(recommender_methods(), "auto")},
                {"html", "FILE", "write a page with precision-recall curves"}}),
           input_option_group()},
      .examples = {"tags.csv --split last-post --method auto,mix,hosvd",
                   "train.csv --test test.csv --method all --json",
                   "tags.csv --top 100 --split random,temporal --method hosvd,svd --rank auto "
                   "--html curves.html"},
      .run = run_evaluate};
}

}  // namespace cubesvd::app
