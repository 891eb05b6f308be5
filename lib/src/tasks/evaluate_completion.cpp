#include "cubesvd/tasks/evaluate_completion.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cubesvd/base/stopwatch.hpp"
#include "cubesvd/data/weighting.hpp"
#include "cubesvd/io/read.hpp"
#include "cubesvd/tasks/reconstruct.hpp"
#include "decomp/completion/complete.hpp"
#include "tasks/held_out.hpp"

namespace cubesvd {
namespace {

constexpr std::array<std::string_view, 2> kCompletionBaselines{"offsets", "mean"};

std::vector<DecomposeOptions> completion_methods(const CompletionOptions& options) {
  std::vector<DecomposeOptions> methods;
  const auto add = [&](std::string_view name) {
    methods.emplace_back(options.decomposition).method = name;
    require_valid(methods.back(), true);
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
  return {CpModel({mean}, std::move(factors)), 0, 0};
}

Result<std::vector<Score>> errors_of(const Model& model, const Dataset& test) {
  auto [cells, report] = reconstruct_cells(model, {test.modes(), test.sparse().entries()});
  std::vector<double> errors(test.values().size());
  std::ranges::transform(test.values(), cells.cells.values, errors.begin(),
                         [](double value, double guess) { return std::abs(value - guess); });
  // In units of the largest, so that no square overflows.
  const double unit = std::max(std::ranges::max(errors), 1e-300);
  for (double& error : errors) error /= unit;
  const auto [absolute, absolute_margin] = estimate_mean(errors);
  for (double& error : errors) error *= error;
  const auto [squared, margin] = estimate_mean(errors);
  const double root = std::sqrt(squared);
  return {{{"rmse", "RMSE", {unit * root, root > 0 ? unit * margin / (2 * root) : 0}},
           {"mae", "MAE", {unit * absolute, unit * absolute_margin}}},
          std::move(report)};
}

// The weights and scales are fitted to the training half alone.
Result<SplitScores> complete_halves(std::string name, Split halves, const InputOptions& reading,
                                    const CompletionOptions& options, const Context& context) {
  Report report;
  Dataset& data = halves.train;
  if (reading.weight) data = report.take(weighted(std::move(data), *reading.weight, context));
  if (reading.standardize)
    data = report.take(standardized(std::move(data), *reading.standardize, context));
  SplitScores scores{std::move(name), data.values().size(), halves.test.values().size()};
  for (const DecomposeOptions& method : completion_methods(options)) {
    const auto [model, made] = decompose(data, method, context);
    scores.methods.push_back({method.method, model.decomposition->core_shape(),
                              errors_of(model, halves.test).value, made.seconds});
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
    auto errors = errors_of(model, halves.test);
    // Each method has the same notices, of unknown labels.
    scores.methods.push_back(
        {std::string(baseline), {}, is_mean ? report.take(errors) : errors.value, seconds});
  }
  return {std::move(scores), std::move(report)};
}

// An array without a gap is read as dense.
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
  require_test_or_splits(test.has_value(), options.splits);
  std::ignore = completion_methods(options);
  if (reading.weight && reading.weight != Weight::log)
    throw InvalidArgument("this `weight` cannot be undone, so the errors would mean nothing");

  reading.missing = Missing::ignore;
  InputOptions unscaled = reading;
  unscaled.weight.reset();
  unscaled.standardize.reset();
  Result<Scorecard> result{
      {"Filling in held-out cells",
       "The errors are in the units of the values, and less is better. RMSE is "
       "their root mean square, and MAE their mean size."}};
  Report& report = result.report;
  const Dataset data = known_cells(report.take(read_dataset(input, unscaled, context)), context);
  if (data.schema().columns && data.schema().columns->values.empty())
    throw InvalidArgument(
        "`missing=ignore` measures how values are filled in, so it needs `value`");
  const auto add = [&](std::string name, Split halves) {
    result.value.splits.push_back(report.take(
        complete_halves(std::move(name), std::move(halves), reading, options, context)));
  };
  if (test)
    add(kTestFileSplit,
        {data,
         known_cells(report.take(read_dataset(*test, for_test_data(reading), context)), context)});
  for (const SplitKind kind : options.splits)
    add(name_of(kind, kSplitNames), split(data, kind, options.decomposition.seed, context));
  return result;
}

}  // namespace cubesvd
