#include "cubesvd/tasks/evaluate_prediction.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "cubesvd/base/stopwatch.hpp"
#include "cubesvd/data/filters.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/eval/ranking_metrics.hpp"
#include "cubesvd/io/read.hpp"
#include "model/prediction.hpp"
#include "tasks/held_out.hpp"
#include "tensor/entry_order.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

std::vector<RankingMethod> ranking_methods(const std::vector<std::string>& asked) {
  std::vector<MethodInfo> all;
  all.reserve(kRankingMethodNames.size());
  for (const std::string_view name : kRankingMethodNames) all.push_back({name});
  std::vector<std::string> names = asked;
  if (asked.size() == 1 && (asked[0] == "all" || asked[0] == "auto"))
    names.assign(kRankingMethodNames.begin(), kRankingMethodNames.end());
  if (names.empty()) throw InvalidArgument("`method` needs a name");
  std::vector<RankingMethod> methods;
  methods.reserve(names.size());
  for (const std::string& name : names)
    methods.push_back(static_cast<RankingMethod>(find_method(all, name)));
  return methods;
}

bool needs_training(RankingMethod method) {
  return method == RankingMethod::blend || method == RankingMethod::hosvd ||
         method == RankingMethod::softmax_cp;
}

// The mode with which `count` does best on a tenth of the training rows.
Mode best_mode_to_count(const Dataset& data, const TableRoles& roles, Mode predicted,
                        std::uint64_t seed, const Context& context) {
  constexpr double kMostRows = 5000;
  const std::vector<Mode> modes = other_modes(data.modes().size(), predicted);
  const double share = std::min(0.1, kMostRows / static_cast<double>(data.values().size()));
  std::vector<bool> chosen = hold_out_rows(data.sparse(), roles.listed, share, seed);
  if (std::ranges::count(chosen, true) == 0 || std::ranges::count(chosen, false) == 0)
    return modes[0];
  const Dataset held = select_entries(data, chosen, context);
  chosen.flip();
  const Dataset rest = select_entries(data, chosen, context);
  const Predictor counter({rows_to_learn(rest, context)}, context);
  const std::vector<TestRow> rows = test_rows(rest.modes(), held, predicted);
  std::vector<double> scores;
  scores.reserve(modes.size());
  for (const Mode mode : modes)
    scores.push_back(
        measure_ranks(counter, RankingMethod::count, rows, mode, context)[0].estimate.value);
  return modes[std::ranges::max_element(scores) - scores.begin()];
}

// The mode in which many training rows have a sibling that differs in it alone, but no test row
// has.
std::optional<Mode> held_out_together(const Split& halves) {
  const SparseTensor& x = halves.train.sparse();
  for (Mode mode = 0; x.order() > 2 && mode < x.order(); ++mode) {
    const Runs groups = find_fibers(x, other_modes(x.order(), mode));
    if (10 * groups.size() > 9 * x.size()) continue;
    std::set<std::vector<std::optional<Index>>> tested;
    for (TestRow& row : test_rows(halves.train.modes(), halves.test, mode)) {
      row.question.given[mode].reset();
      tested.insert(std::move(row.question.given));
    }
    Count shared = 0;
    for (Count number = 0; number < groups.size(); ++number) {
      std::vector<std::optional<Index>> cell(x.order());
      for (const Mode other : other_modes(x.order(), mode))
        cell[other] = x.coordinates(other)[groups[number][0]];
      shared += tested.count(cell);
    }
    if (100 * shared < tested.size()) return mode;
  }
  return std::nullopt;
}

void rank_halves(const Split& halves, std::optional<SplitKind> kind, const EvaluateOptions& options,
                 Result<Scorecard>& result, const Context& context) {
  auto& [card, report] = result;
  const std::vector<RankingMethod> methods = ranking_methods(options.methods);
  const Dataset& data = halves.train;
  const std::vector<Mode> predicted = predicted_modes(data.modes(), options.training);
  const Stopwatch stopwatch;
  PredictorState state{rows_to_learn(data, context),
                       table_roles(data.modes(), data.schema(), settings_of(options.training))};
  // Training holds rows out in the way that the test did.
  if (!options.training.together) {
    const std::optional<Mode> usual = std::exchange(state.roles.listed, held_out_together(halves));
    if (usual != state.roles.listed)
      report.notices.push_back(fmt::format(
          "training holds out rows as the test does; to train like that, pass `together={}`",
          state.roles.listed ? printable(data.modes()[*state.roles.listed].name()) : "none"));
  }
  const bool trains = std::ranges::any_of(methods, needs_training);
  if (trains) state.decomposition = hosvd_to_blend(*state.rows, options.training, context);
  const Predictor predictor =
      trains ? train_predictor(state, predicted, options.training.seed, context)
             : Predictor(state, context);
  const double seconds = stopwatch.seconds();

  for (const Mode mode : predicted) {
    const std::vector<TestRow> rows = test_rows(data.modes(), halves.test, mode);
    SplitScores& scores = card.splits.emplace_back(
        SplitScores{kind ? name_of(*kind, kSplitNames) : kTestFileSplit, data.values().size()});
    scores.predicted = data.modes()[mode].name();
    for (const TestRow& row : rows) scores.test_rows += row.repeats;
    for (const RankingMethod method : methods) {
      const Mode counted =
          method == RankingMethod::count
              ? best_mode_to_count(data, state.roles, mode, options.training.seed, context)
              : mode;
      scores.methods.push_back({name_of(method, kRankingMethodNames),
                                {},
                                measure_ranks(predictor, method, rows, counted, context),
                                needs_training(method) ? seconds : 0});
    }
  }
}

}  // namespace

Result<Scorecard> evaluate_prediction(const Input& input, const std::optional<Input>& test,
                                      const InputOptions& reading, const EvaluateOptions& options,
                                      const Context& context) {
  require_test_or_splits(test.has_value(), options.splits);
  require_valid(options.training);
  std::ignore = ranking_methods(options.methods);
  Result<Scorecard> result{
      {"Predicting a column",
       "Each held-out row is one question, and all labels are ranked as its answer. MRR is the "
       "mean of one over the right answer's place, "
       "and hits@3 the share of questions that have it among the first three. More is better."}};
  Report& report = result.report;
  const Dataset data = as_sparse(report.take(read_dataset(input, reading, context)), context);
  if (test)
    rank_halves({data, as_sparse(report.take(read_dataset(*test, for_test_data(reading), context)),
                                 context)},
                std::nullopt, options, result, context);
  for (const SplitKind kind : options.splits)
    rank_halves(split(data, kind, options.training.seed, context), kind, options, result, context);
  return result;
}

}  // namespace cubesvd
