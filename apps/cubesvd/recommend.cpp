#include <fmt/format.h>

#include "commands.hpp"
#include "common/answers.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/io/csv.hpp"
#include "cubesvd/model/requests.hpp"
#include "cubesvd/store/model_file.hpp"
#include "folding.hpp"

namespace cubesvd::app {
namespace {

void answer_batch(const Call& call, const Model& model, Count count) {
  constexpr Count kMostNotices = 5;
  const auto [requests, report] =
      read_requests(call.required("batch"), model.modes, input_options(call), call.context());
  call.notify(report.notices);
  Json results = Json::array();
  if (!call.has("json")) print("user,item,rank,tag,score\n");
  Count noticed = 0;
  for (const Request& request : requests) {
    const Answer answer = recommend(model, request, count);
    if (!answer.notices.empty() && ++noticed <= kMostNotices) call.notify(answer.notices);
    if (call.has("json")) {
      results.push_back({{"user", request.user}, {"item", request.item}});
      results.back().update(to_json(answer));
      continue;
    }
    for (Count rank = 0; const auto& [tag, score, id] : answer.results) {
      print(fmt::format("{},{},{},{},{:.6g}\n", csv_field(request.user), csv_field(request.item),
                        ++rank, csv_field(tag), score));
    }
  }
  if (noticed > kMostNotices)
    call.notify(fmt::format("{} had notices like these", counted(noticed, "request")));
  if (call.has("json")) print_json({{"results", std::move(results)}});
}

// One label per mode, from --at or from --user, --item and --tag, and the mode to rank.
std::pair<Mode, std::vector<std::string>> open_question(const Call& call, const Model& model) {
  if (call.has("at")) {
    const std::vector<std::string> at = call.list("at");
    if (at.size() != model.modes.size() || std::ranges::count(at, "?") != 1) {
      throw InvalidArgument(
          fmt::format("--at takes a label for each of {}, with ? for the one to rank",
                      fmt::join(names_of(model.modes), ",")));
    }
    return {std::ranges::find(at, "?") - at.begin(), at};
  }
  if (call.has("user") == call.has("item"))
    throw InvalidArgument("--tag goes with --user, to rank items, or with --item, to rank users");
  const std::array modes = tagging_order(names_of(model.modes));
  std::vector<std::string> at(modes.size());
  at[modes[kUser]] = call.text("user").value_or("");
  at[modes[kItem]] = call.text("item").value_or("");
  at[modes[kTag]] = call.required("tag");
  return {modes[call.has("user") ? kItem : kUser], at};
}

void run_recommend(const Call& call) {
  const Count count = call.integer("count").value_or(5);
  for (const char* single : {"user", "item", "tag", "given"}) {
    for (const char* other : {"batch", "at"}) call.require_apart(single, other);
  }
  call.require_apart("batch", "at");
  call.require_apart("given", "tag");
  if (std::ranges::none_of(std::array{"user", "item", "given", "at", "batch"},
                           [&](const char* option) { return call.has(option); })) {
    throw InvalidArgument("give --user and --item, or --batch FILE");
  }
  Model model = load_model(call.operands()[0], call.context());
  if (const auto path = call.text("fold-in")) model = fold_in_file(call, model, *path);

  if (call.has("batch")) return answer_batch(call, model, count);
  if (call.has("at") || call.has("tag")) {
    const auto [mode, at] = open_question(call, model);
    return print_answer(call, rank_labels(model, mode, at, count), model.modes[mode].name(),
                        "score");
  }
  const Request request{call.text("user").value_or(""), call.text("item").value_or(""),
                        call.list("given")};
  print_answer(call, recommend(model, request, count), "tag", "score");
}

}  // namespace

Command recommend_command() {
  return {
      .name = "recommend",
      .usage = "MODEL (--user U --item I [--given TAG,...] | --batch FILE) [-n N]",
      .summary = "Suggest tags for a post, or rank any mode given the others",
      .groups = {{"Options",
                  {{"user", "U", "who is tagging"},
                   {"item", "I", "what is tagged"},
                   {"given", "TAG,...", "the tags that the post has already", true},
                   {"count,n", "N", "how many (default: 5)"},
                   {"batch", "FILE",
                    "a table of user, item and perhaps given (tags between |); prints CSV"},
                   {"fold-in", "FILE", "first add these taggings, such as a new user's"},
                   {"tag", "T", "rank items for this and --user, or users for this and --item"},
                   {"at", "LABEL,?,...", "a label per mode, and ? for the mode to rank"}}},
                 input_option_group()},
      .examples = {"model.npz --user ada --item photo7",
                   "model.npz --user ada --item photo7 --given sea,boat -n 3",
                   "model.npz --user newcomer --item photo7 --fold-in newcomer.csv",
                   "model.npz --user ada --tag sunset", "model.npz --batch posts.csv > tags.csv"},
      .run = run_recommend};
}

}  // namespace cubesvd::app
