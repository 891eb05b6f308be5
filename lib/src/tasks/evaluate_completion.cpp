#include "cubesvd/tasks/evaluate_completion.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cubesvd/base/error.hpp"
#include "cubesvd/base/stopwatch.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/io/read.hpp"
#include "cubesvd/tasks/reconstruct.hpp"
#include "decomp/completion/complete.hpp"
#include "rank/table_rows.hpp"
#include "tasks/held_out.hpp"

namespace cubesvd {
namespace {

constexpr std::array<std::string_view, 2> kCompletionBaselines{"offsets", "mean"};

std::vector<DecomposeOptions> completion_methods(const CompletionOptions& options) {
  std::vector<DecomposeOptions> methods;
  const auto add = [&](std::string_view name) {
    const auto method = std::ranges::find(decomposition_methods(), name, &MethodInfo::name);
    if (method == decomposition_methods().end() || !method->accepts("missing=ignore"))
      throw InvalidArgument(
          in_quotes(name) +
          " cannot fill in cells; with `missing=ignore`, `method` takes cp or hooi");
    methods.emplace_back(options.decomposition).method = name;
    require_valid(methods.back(), /*is_partial=*/true);
  };
  for (const std::string& name : options.methods) {
    if (name != "all" && std::ranges::count(kCompletionBaselines, name) == 0) add(name);
    for (const MethodInfo& method : decomposition_methods()) {
      if (name == "all" && method.accepts("missing=ignore")) add(method.name);
    }
  }
  return methods;
}

Decomposition constant_mean(const SparseTensor& x) {
  std::vector<Matrix> factors;
  for (const Index size : x.shape()) std::ranges::fill(factors.emplace_back(size, 1).values(), 1.0);
  const double mean =
      std::reduce(x.values().begin(), x.values().end()) / static_cast<double>(x.size());
  return {CpModel({mean}, std::move(factors)), /*norm=*/0, /*fit=*/0};
}

// Computes RMSE and MAE. Each test row counts, even if several rows share a cell.
Result<std::vector<Score>> errors_of(const Model& model, const Dataset& test) {
  const auto events = events_of(test);
  auto [guesses, report] = reconstruct_cells(model, {test.modes(), events->rows()});
  std::vector<double> errors(events->size());
  std::ranges::transform(events->rows().values, guesses.cells.values, errors.begin(),
                         [](double value, double guess) { return std::abs(value - guess); });
  // The errors are divided by the largest, so that no square overflows.
  constexpr double kLeastUnit = 1e-300;  // Avoids 0 / 0 if the fit is exact.
  const double unit = std::max(std::ranges::max(errors), kLeastUnit);
  for (double& error : errors) error /= unit;
  const auto [absolute, absolute_margin] = estimate_mean(errors);
  for (double& error : errors) error *= error;
  const auto [squared, margin] = estimate_mean(errors);
  // The interval of the root comes from that of the mean square, by the delta method.
  const double root = std::sqrt(squared);
  return {{{"rmse", "RMSE", {unit * root, root > 0 ? unit * margin / (2 * root) : 0}},
           {"mae", "MAE", {unit * absolute, unit * absolute_margin}}},
          std::move(report)};
}

Result<SplitScores> score_completion(std::string name, const Split& split_data,
                                     const CompletionOptions& options, const Context& context) {
  Report report;
  const Dataset& data = split_data.train;
  SplitScores scores{std::move(name), row_count(data), row_count(split_data.test)};
  for (const DecomposeOptions& method : completion_methods(options)) {
    const auto [model, fitting] = decompose(data, method, context);
    scores.methods.push_back({.method = method.method,
                              .ranks = model.decomposition->core_shape(),
                              .scores = errors_of(model, split_data.test).value,
                              .train_seconds = fitting.seconds});
  }
  for (const std::string_view baseline : kCompletionBaselines) {
    const Stopwatch stopwatch;
    const bool is_mean = baseline == "mean";
    const Model model{
        .modes = data.modes(),
        .decomposition = std::make_shared<const Decomposition>(
            is_mean ? constant_mean(data.sparse())
                    : complete_by_offsets(*make_operator(data), options.decomposition.seed, context)
                          .value),
        .schema = data.schema()};
    const double seconds = stopwatch.seconds();
    auto errors = errors_of(model, split_data.test);
    // All methods give the same notices about unknown labels, so only one method's are kept.
    scores.methods.push_back({.method = std::string(baseline),
                              .scores = is_mean ? report.take(errors) : errors.value,
                              .train_seconds = seconds});
  }
  return {std::move(scores), std::move(report)};
}

// An array without gaps is read as dense, so this converts it to a sparse tensor of known cells.
Dataset known_cells(Dataset data, const Context& context) {
  const auto* dense = std::get_if<DenseTensor>(&data.tensor());
  if (dense == nullptr) return data;
  return Dataset(data.modes(), to_sparse(*dense, context, NAN))
      .with_schema(data.schema())
      .as_partial();
}

}  // namespace

Result<Scorecard> evaluate_completion(const Input& input, const std::optional<Input>& test,
                                      InputOptions reading, const CompletionOptions& options,
                                      const Context& context) {
  const SplitPlan plan(options.splits, options.cut, test.has_value());
  std::ignore = completion_methods(options);  // Rejects bad options before the input is read.
  if (reading.weight && reading.weight != Weight::log)
    throw InvalidArgument(
        "errors are measured in the units of the input, so `weight` may only be log");

  reading.missing = Missing::ignore;
  Result<Scorecard> result{
      {.title = "Filling in held-out cells",
       .explanation = "The errors are in the units of the values, and less is better. RMSE is "
                      "their root mean square, and MAE their mean size.",
       .has_shares = false}};
  Report& report = result.report;
  const Dataset data =
      known_cells(report.take(read_dataset(input, before_splitting(reading), context)), context);
  if (data.schema().columns && data.schema().columns->values.empty())
    throw InvalidArgument(
        "`missing=ignore` measures how values are filled in, so it needs `value`");
  const auto score = [&](const Split& split_data, std::optional<SplitKind> kind) {
    const Split scaled = report.take(with_scaled_training(split_data, reading, context));
    result.value.splits.push_back(
        report.take(score_completion(split_name(kind), scaled, options, context)));
  };
  if (test)
    score({data, known_cells(report.take(read_held_out(*test, reading, context)), context)},
          std::nullopt);
  const SplitOptions splitting{.seed = options.decomposition.seed,
                               .users = people_mode(data.modes()).value_or(0)};
  std::ranges::move(for_each_split(data, plan, splitting, context, score).notices,
                    std::back_inserter(report.notices));
  return result;
}

}  // namespace cubesvd
