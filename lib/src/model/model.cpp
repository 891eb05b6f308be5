#include "cubesvd/model/model.hpp"

#include "cubesvd/base/error.hpp"
#include "cubesvd/base/stopwatch.hpp"
#include "cubesvd/data/filters.hpp"
#include "cubesvd/eval/rank_search.hpp"
#include "model/taggings_input.hpp"

namespace cubesvd {

Result<Model> decompose(const TensorOperator& x, Vocabularies modes,
                        const DecomposeOptions& options, const Context& context, Schema schema) {
  if (shape_of(modes) != x.shape()) throw InvalidArgument("each index needs a label");
  if (x.is_partial()) schema.missing = Missing::ignore;
  auto [result, report] = decompose(x, options, context);
  Model model{.method = options.method,
              .options = settings_of(options, x.is_partial()),
              .modes = std::move(modes),
              .entries = x.entries(),
              .decomposition = std::make_shared<const Decomposition>(std::move(result)),
              .fits = report.fits,
              .decomposition_method = options.method,
              .schema = std::move(schema)};
  if (const auto assess = method_named(options.method).assess)
    model.measures = report.take(assess(x, *model.decomposition, context));
  return {std::move(model), std::move(report)};
}

Result<Model> decompose(const Dataset& data, const DecomposeOptions& options,
                        const Context& context) {
  require_valid(options, data.schema().missing == Missing::ignore);
  return decompose(*make_operator(data), data.modes(), options, context, data.schema());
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
