#include "commands.hpp"
#include "common/decomposing.hpp"
#include "common/input.hpp"
#include "common/output.hpp"
#include "training.hpp"

namespace cubesvd::app {
namespace {

void run_evaluate(const Call& call) {
  std::vector<SplitKind> splits;
  for (const std::string& name : call.list("split"))
    splits.push_back(static_cast<SplitKind>(to_choice("split", name, kSplitNames)));
  check_output_options(call, {"html"});
  const auto run = [&](auto own, const auto& task) {
    own.splits = splits;
    if (call.has("method")) own.methods = call.list("method");
    const OpenInput input(call, call.operands());
    const OpenInput test(call, call.texts("test"));
    print_report_and_page(
        call,
        call.take(task(input.get(), call.has("test") ? std::optional(test.get()) : std::nullopt,
                       input_options(call), own, call.context())));
  };

  if (call.text("missing") == "ignore") {
    call.require_apart("missing", "without");
    call.require_apart("missing", "predict");
    call.require_apart("missing", "validation");
    const RecommenderOptions given = recommender_options(call);
    return run(CompletionOptions{.decomposition = {.ranks = given.ranks,
                                                   .seed = given.seed,
                                                   .ridge = call.number("ridge")}},
               evaluate_completion);
  }
  call.refuse_without({"", {{"ridge"}}}, "--missing ignore");
  const EvaluateOptions options{.training = recommender_options(call)};
  if (call.has("predict")) return run(options, evaluate_prediction);
  run(options, [](const auto&... arguments) { return evaluate(arguments...); });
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
      .examples = {"tags.csv --split last-post --method auto,mix,hosvd",
                   "train.csv --test test.csv --method all --json",
                   "facts.csv --columns head,relation,tail --predict tail --split random",
                   "ratings.csv --columns user,film --value stars --missing ignore --split random",
                   "tags.csv --top 100 --split random,temporal --method hosvd,svd --rank auto "
                   "--html curves.html"},
      .run = run_evaluate};
}

}  // namespace cubesvd::app
