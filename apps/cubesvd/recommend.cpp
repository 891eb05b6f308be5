#include "commands.hpp"
#include "common/input.hpp"
#include "common/output.hpp"
#include "cubesvd/store/model_file.hpp"

namespace cubesvd::app {
namespace {

void run_recommend(const Call& call) {
  const Count count = call.integer("count").value_or(5);
  const Question question = question_of(call);
  const AnswerOptions options = answer_options(call);
  for (const char* option : {"user", "item", "tag", "given", "at"})
    call.require_apart(option, "batch");
  if (!call.has("batch")) require_valid(question);
  if (call.has("batch") && !call.has("json"))
    call.refuse_without({"", {{"explain"}}}, "--json, in a batch");
  if (!call.has("batch") && !call.has("fold-in"))
    call.refuse_without(input_option_group(), "--batch or --fold-in");

  Model model = load_model(call.operands()[0], call.context());
  if (call.has("fold-in"))
    model = call.take(fold_in(model, OpenInput(call, call.texts("fold-in")).get(),
                              input_options(call), call.context()));
  if (call.has("batch") && (call.has("for") || (model.predictor && !model.recommender)))
    return deliver(call, run_in_library("recommend", call,
                                        {&model, OpenInput(call, call.texts("batch")).get()}));
  if (const auto batch = call.text("batch")) {
    AnswerWriter writer(print, call.has("json"));
    call.notify(recommend_batch(model, *batch, input_options(call), count, std::ref(writer),
                                call.context(), options)
                    .notices);
    return writer.finish();
  }
  const Answer answer = ask(model, question, count, options);
  call.notify(answer.notices);
  print_report(call, answer);
}

}  // namespace

Command recommend_command() {
  return {
      .name = "recommend",
      .usage =
          "MODEL (--user U --item I [--given TAG,...] | --tag T | --at LABEL,?,... | --batch FILE) "
          "[-n N]",
      .summary = "Suggest tags for a post, or rank any mode given the others",
      .groups = {{"Options",
                  {{"user", "U", "who is tagging"},
                   {"item", "I", "what is tagged"},
                   {"given", "TAG,...", "the tags that the post has already", true},
                   {"count,n", "N", "how many (default: 5)"},
                   {"batch", "FILE",
                    "a table of user, item and perhaps given (tags between |), or with --for or a "
                    "model of --predict any whose header names modes; prints CSV"},
                   {"fold-in", "FILE", "first add these taggings, such as a new user's"},
                   {"tag", "T",
                    "rank items for this and perhaps --user, or users for this and --item"},
                   {"for", "MODE", "the mode to rank, as in --user ada --for item"},
                   {"at", "LABEL,?,...", "a label per mode, * for any, and ? for the mode to rank"},
                   {"prefix", "TEXT", "only the labels that start so, in any letter case"},
                   {"exclude", "LABEL,...", "leave these out", true},
                   {"keep-known", "", "list the answers that the data holds already, first"},
                   {"explain", "", "give each result's main reasons"}}},
                 input_option_group()},
      .examples = {"model.npz --user ada --item photo7",
                   "model.npz --user ada --item photo7 --given sea,boat -n 3",
                   "model.npz --user newcomer --item photo7 --fold-in newcomer.csv",
                   "model.npz --user ada --tag sunset --explain",
                   "facts.npz --at 'aspirin,treats,?'", "model.npz --batch posts.csv > tags.csv"},
      .run = run_recommend};
}

}  // namespace cubesvd::app
