#include "commands.hpp"
#include "common/input.hpp"
#include "common/output.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/store/model_file.hpp"

namespace cubesvd::app {
namespace {

// These checks come first, because loading a large model takes a while.
void check_question(const Call& call) {
  for (const char* option : {"user", "item", "tag", "given", "at"})
    call.require_apart(option, "batch");
  // Reading the option validates it.
  std::ignore = call.integer("count");
  if (call.has("batch")) {
    if (call.has("explain") && !call.has("json"))
      throw InvalidArgument("--explain needs --json, in a batch");
    return;
  }
  require_valid(question_of(call));
  if (!call.has("fold-in")) call.refuse_without(input_section(), "--batch or --fold-in");
}

void run_recommend(const Call& call) {
  check_question(call);
  Model model = load_model(call.operands()[0], call.context());
  if (call.has("fold-in")) {
    const OpenInput rows(call, call.texts("fold-in"));
    model = call.take(fold_in(model, rows.get(), input_options(call), call.context()));
  }
  if (!call.has("batch")) return deliver(call, run_in_library("recommend", call, {&model}));

  const OpenInput batch(call, call.texts("batch"));
  AnswerWriter writer(print, call.has("json"));
  std::ignore = run_in_library(
      "recommend", call, {.model = &model, .input = batch.get(), .on_answer = std::ref(writer)});
  writer.finish(model.holds_taggings() && !call.has("for"));
}

}  // namespace

Command recommend_command() {
  return {
      .name = "recommend",
      .usage =
          "MODEL (--user U --item I [--given TAG,...] | --tag T | --at LABEL,?,... | --batch FILE) "
          "[-n N]",
      .summary = "Suggest tags for a post, or rank any mode given the others",
      .groups = option_groups("recommend"),
      .examples = {"model.npz --user ada --item photo7",
                   "model.npz --user ada --item photo7 --given sea,boat -n 3",
                   "model.npz --user newcomer --item photo7 --fold-in newcomer.csv",
                   "model.npz --user ada --tag sunset --explain",
                   "facts.npz --at 'aspirin,treats,?'", "model.npz --batch posts.csv > tags.csv"},
      .run = run_recommend};
}

}  // namespace cubesvd::app
