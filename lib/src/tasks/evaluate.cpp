#include "cubesvd/tasks/evaluate.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cubesvd/data/text.hpp"
#include "cubesvd/io/read.hpp"
#include "data/matching.hpp"
#include "model/taggings_input.hpp"
#include "tasks/held_out.hpp"

namespace cubesvd {
namespace {

std::vector<MethodInfo> checked_methods(const EvaluateOptions& options, bool has_test) {
  require_test_or_splits(has_test, options.splits);
  std::vector<MethodInfo> methods;
  for (const std::string& name :
       options.methods == std::vector<std::string>{"all"} ? recommender_names() : options.methods)
    methods.push_back(recommender_named(name));
  if (methods.empty()) throw InvalidArgument("`method` needs a name");
  require_valid(options.training, methods);
  return methods;
}

void require_usable(const Dataset& data, std::span<const MethodInfo> methods) {
  require_taggings(data);
  const auto uses_values = [](const MethodInfo& method) {
    return !decomposition_for(method.name).empty();
  };
  if (data.schema().weight && std::ranges::none_of(methods, uses_values))
    throw InvalidArgument("only the decompositions use the values, so leave out `weight`");
}

Count count_seen(const Taggings& training, std::span<const TestPost> posts) {
  Count seen = 0;
  for (const TestPost& asked : posts) {
    const Query& query = asked.query;
    const auto post =
        query.user && query.item ? training.find_post(*query.user, *query.item) : std::nullopt;
    if (!post) continue;
    seen += std::ranges::count_if(asked.known_tags, [&](Index tag) {
      return std::ranges::binary_search(training.post_tags().indices(*post), tag);
    });
  }
  return seen;
}

// `kind` is how the halves were made, if that is known. A rank search splits in the same way.
Result<SplitResult> evaluate_halves(const Split& halves, std::optional<SplitKind> kind,
                                    std::span<const MethodInfo> methods,
                                    const RecommenderOptions& training, const Context& context) {
  const Dataset& data = halves.train;
  const std::vector<TestPost> posts = test_posts(data.modes(), halves.test);
  SplitResult result{kind ? name_of(*kind, kSplitNames) : kTestFileSplit, data.shape(),
                     data.values().size(), posts.size()};
  Report report;
  for (const MethodInfo& info : methods) {
    RecommenderOptions options = accepted_by(info, training);
    MethodResult method{.method = options.method};
    method.trials =
        report.take(settle_ranks(data, options, kind.value_or(SplitKind::random), context));
    Result<Recommender> trained = train_recommender(data.sparse(), data.times(), options, context);
    method.train_seconds = trained.report.seconds;
    const Recommender recommender = report.take(std::move(trained));
    if (const Count seen = result.methods.empty() ? count_seen(recommender.taggings(), posts) : 0) {
      report.notices.push_back(
          fmt::format("{} also in the training data, and can only count as missed",
                      counted(seen, "test tagging is", "test taggings are")));
    }
    const auto& factors = recommender.state().decomposition;
    if (factors) {
      method.ranks = factors->ranks();
    } else if (!options.ranks.empty()) {
      method.ranks = {std::ranges::max(options.ranks)};
    }
    method.metrics = measure(recommender, posts, context);
    result.methods.push_back(std::move(method));
  }
  return {std::move(result), std::move(report)};
}

}  // namespace

Result<Evaluation> evaluate(const Dataset& data, const EvaluateOptions& options,
                            const Context& context) {
  const std::vector<MethodInfo> methods = checked_methods(options, false);
  require_usable(data, methods);
  Result<Evaluation> result;
  for (const SplitKind kind : options.splits) {
    if (kind == SplitKind::last_post && data.times().empty())
      result.report.notices.emplace_back(
          "there are no times, so each user's last post is one at random");
    result.value.push_back(
        result.report.take(evaluate_halves(split(data, kind, options.training.seed, context), kind,
                                           methods, options.training, context)));
  }
  return result;
}

Result<Evaluation> evaluate(const Split& halves, const EvaluateOptions& options,
                            const Context& context) {
  const std::vector<MethodInfo> methods = checked_methods(options, true);
  require_usable(halves.train, methods);
  Report report;
  SplitResult result =
      report.take(evaluate_halves(halves, std::nullopt, methods, options.training, context));
  for (const Mode mode : {kUser, kItem, kTag}) {
    const Vocabulary& known = halves.train.modes()[mode];
    const Vocabulary& tested = halves.test.modes()[mode];
    const auto places = report.take(match_labels(known, tested));
    if (std::ranges::any_of(places, &std::optional<Index>::has_value)) continue;
    report.notices.push_back(fmt::format(
        "no test {} is known to training: the test starts with {}, and training with {}",
        known.name(), in_quotes(tested.label(0)), in_quotes(known.label(0))));
  }
  return {{std::move(result)}, std::move(report)};
}

Result<Evaluation> evaluate(const Input& input, const std::optional<Input>& test,
                            const InputOptions& reading, const EvaluateOptions& options,
                            const Context& context) {
  checked_methods(options, test.has_value());
  Report report;
  Dataset data = report.take(read_taggings(input, reading, context));
  if (!test) return {report.take(evaluate(data, options, context)), report};

  const Split halves{std::move(data),
                     report.take(read_taggings(*test, for_test_data(reading), context))};
  return {report.take(evaluate(halves, options, context)), report};
}

}  // namespace cubesvd
