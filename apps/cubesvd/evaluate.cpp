#include <fmt/format.h>

#include "commands.hpp"
#include "common/input.hpp"
#include "common/output.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "evaluation.hpp"
#include "training.hpp"

namespace cubesvd::app {
namespace {

std::vector<RecommenderOptions> methods_of(const Call& call) {
  std::vector<std::string> names =
      call.has("method") ? call.list("method") : std::vector<std::string>{"auto"};
  if (names == std::vector<std::string>{"all"}) names = recommender_names();
  std::vector<RecommenderOptions> methods(names.size());
  std::ranges::transform(names, methods.begin(),
                         [&](const std::string& name) { return recommender_options(call, name); });
  return methods;
}

void notify_overlap(const Call& call, const Taggings& training, std::span<const TestPost> posts) {
  Count seen = 0;
  for (const auto& [query, tags, count] : posts) {
    const auto post =
        query.user && query.item ? training.find_post(*query.user, *query.item) : std::nullopt;
    if (!post) continue;
    seen += std::ranges::count_if(tags, [&](Index tag) {
      return std::ranges::binary_search(training.post_tags().indices(*post), tag);
    });
  }
  if (seen > 0)
    call.notify(fmt::format("{} also in the training data, and can only count as missed",
                            counted(seen, "test tagging is", "test taggings are")));
}

SplitResult evaluate(const Call& call, const Split& halves, std::string name,
                     SplitKind validation) {
  const Dataset& data = halves.train;
  const std::vector<TestPost> posts = test_posts(data.modes(), halves.test);
  SplitResult result{std::move(name), data.shape(), data.values().size(), posts.size()};
  for (RecommenderOptions options : methods_of(call)) {
    MethodResult method{.method = options.method,
                        .trials = choose_ranks(call, data, validation, options)};
    const auto [recommender, report] =
        train_recommender(data.sparse(), data.times(), options, call.context());
    call.notify(report.notices);
    if (result.methods.empty()) notify_overlap(call, recommender.taggings(), posts);
    if (const auto& factors = recommender.state().decomposition) method.ranks = factors->ranks();
    method.metrics = measure(recommender, posts, call.context());
    method.train_seconds = report.seconds;
    result.methods.push_back(std::move(method));
  }
  return result;
}

Evaluation evaluate_on_file(const Call& call) {
  // Nothing of the test data is dropped.
  InputOptions whole = tagging_options(call);
  whole.top = whole.core = std::nullopt;
  whole.names.clear();
  return {evaluate(call, {read_taggings(call), read_input(call, {call.required("test")}, whole)},
                   "test file", SplitKind::random)};
}

Evaluation evaluate_on_splits(const Call& call) {
  const std::vector<Count> kinds = call.choices("split", split_names);
  const Dataset data = read_taggings(call);
  Evaluation evaluation;
  for (const Count choice : kinds) {
    const auto kind = static_cast<SplitKind>(choice);
    if (kind == SplitKind::last_post && data.times().empty())
      call.notify("there are no times, so each user's last post is one at random");
    evaluation.push_back(evaluate(call, split(data, kind, call.seed(), call.context()),
                                  std::string(split_names[choice]), kind));
  }
  return evaluation;
}

void run_evaluate(const Call& call) {
  if (call.has("test") == call.has("split"))
    throw InvalidArgument("give either --test FILE or --split random|temporal|last-post");
  std::ignore = methods_of(call);
  const auto page = call.text("html");
  if (page) check_output(call, *page);
  const Evaluation evaluation =
      call.has("test") ? evaluate_on_file(call) : evaluate_on_splits(call);
  if (page) write_output(*page, [&](const Sink& sink) { sink(evaluation_page(evaluation)); });
  if (page != "-")
    call.has("json") ? print_json(evaluation_json(evaluation)) : print_evaluation(evaluation);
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
                 fmt::format("all, or some of {} (default: auto)",
                             fmt::join(recommender_names(), ", "))},
                {"html", "FILE", "write a page with precision-recall curves"}}),
           input_option_group()},
      .examples = {"tags.csv --split last-post --method auto,mix,hosvd",
                   "train.csv --test test.csv --method all --json",
                   "tags.csv --top 100 --split random,temporal --method hosvd,svd --rank auto "
                   "--html curves.html"},
      .run = run_evaluate};
}

}  // namespace cubesvd::app
