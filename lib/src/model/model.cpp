#include "cubesvd/model/model.hpp"

#include <algorithm>

#include "cubesvd/base/error.hpp"
#include "cubesvd/base/stopwatch.hpp"
#include "cubesvd/data/filters.hpp"
#include "cubesvd/eval/rank_search.hpp"
#include "model/taggings_input.hpp"

namespace cubesvd {
namespace {

// Where many values sit exactly at the least or the greatest, the scale ends there, as ratings do.
Measures ends_of_scale(std::span<const double> values) {
  const Count many = std::max<Count>(20, values.size() / 100);
  const auto [least, greatest] = std::ranges::minmax(values);
  Measures ends;
  for (const auto& [name, end] : {std::pair("floor", least), {"ceiling", greatest}}) {
    if (static_cast<Count>(std::ranges::count(values, end)) >= many) ends[name] = end;
  }
  return ends;
}

}  // namespace

Result<Model> decompose(const TensorOperator& x, Vocabularies modes,
                        const DecomposeOptions& options, const Context& context, Schema schema) {
  if (shape_of(modes) != x.shape()) throw InvalidArgument("each index needs a label");
  if (x.is_partial()) schema.missing = Missing::ignore;
  auto [result, report] = decompose(x, options, context);
  const Method& method = method_for(options, x.is_partial());
  Model model{.method = std::string(method.info.name),
              .options = settings_of(options, x.is_partial()),
              .modes = std::move(modes),
              .entries = x.entries(),
              .decomposition = std::make_shared<const Decomposition>(std::move(result)),
              .fits = report.fits,
              .measures = report.measures,
              .decomposition_method = std::string(method.info.name),
              .schema = std::move(schema),
              .rank_curve = report.rank_curve};
  if (method.assess != nullptr)
    model.measures.merge(report.take(method.assess(x, *model.decomposition, context)));
  if (auto remark = describe_dominance(model)) report.notices.push_back(std::move(*remark));
  return {std::move(model), std::move(report)};
}

Result<Model> decompose(const Dataset& data, const DecomposeOptions& options,
                        const Context& context) {
  const bool is_partial = data.schema().missing == Missing::ignore;
  require_valid(options, is_partial);
  const auto& columns = data.schema().columns;
  if (is_partial && options.method.empty() && columns && columns->values.empty())
    throw InvalidArgument("`missing=ignore` fills in values, so name their column with `value`");
  std::unique_ptr<TensorOperator> x = make_operator(data);
  // An array that happens to have no gap.
  if (is_partial && !data.is_partial())
    x = x->mapped([](auto, double value) { return value; }, true, context);
  Result<Model> result = decompose(*x, data.modes(), options, context, data.schema());
  // Standardised slices each have ends of their own.
  if (is_partial && options.ridge != 0 && !data.values().empty() &&
      !ValueScale({}, data.modes()).standardized_mode())
    result.value.measures.merge(ends_of_scale(data.values()));
  return result;
}

InputOptions suited_to(const DecomposeOptions& method, InputOptions reading) {
  reading.needs_counts =
      method_for(method, reading.missing == Missing::ignore).objective->counts_events;
  if (reading.needs_counts && reading.standardize)
    throw InvalidArgument(method.method + " needs counts, so it cannot take `standardize`");
  return reading;
}

void require_valid(const RecommenderOptions& options) {
  MethodInfo method = recommender_named(options.method);
  method.options.emplace_back("rank");
  require_valid(options, {&method, 1});
}

Result<Model> train(const Dataset& data, const RecommenderOptions& options,
                    const Context& context) {
  constexpr Index kSimilarityRank = 32;
  require_valid(options);
  require_taggings(data);
  if (std::holds_alternative<DenseTensor>(data.tensor()))
    return train(as_sparse(data, context), options, context);

  const Stopwatch stopwatch;
  RecommenderOptions settled = options;
  const Report search = settle_ranks(data, settled, SplitKind::random, context).report;
  auto [recommender, report] =
      train_recommender(data.sparse(), data.times(),
                        accepted_by(recommender_named(options.method), settled), context);
  report.notices.insert(report.notices.begin(), search.notices.begin(), search.notices.end());
  Model model{.method = options.method,
              .options = settings_of(settled),
              .modes = data.modes(),
              .entries = data.values().size(),
              .decomposition = recommender.state().decomposition,
              .recommender = recommender,
              .fits = report.fits,
              .decomposition_method = std::string(decomposition_for(options.method)),
              .schema = data.schema()};
  if (!model.decomposition) {
    const DecomposeOptions similarity{
        .method = "hosvd",
        .ranks = settled.ranks.empty() ? Shape{kSimilarityRank} : settled.ranks,
        .seed = options.seed};
    model.decomposition = std::make_shared<const Decomposition>(
        decompose(*make_operator(data.sparse()), similarity, context).value);
    model.decomposition_method = similarity.method;
  }
  report.seconds = stopwatch.seconds();
  return {std::move(model), std::move(report)};
}

}  // namespace cubesvd
