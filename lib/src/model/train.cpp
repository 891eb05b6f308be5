#include "cubesvd/base/stopwatch.hpp"
#include "cubesvd/data/filters.hpp"
#include "cubesvd/eval/rank_search.hpp"
#include "model/prediction.hpp"
#include "model/taggings_input.hpp"

namespace cubesvd {
namespace {

Report add_tag_recommender(Model& model, const Dataset& data, RecommenderOptions options,
                           const Context& context) {
  const Report search = settle_ranks(data, options, SplitKind::random, context).report;
  auto [recommender, report] =
      train_recommender(data.sparse(), data.times(),
                        accepted_by(recommender_named(options.method), options), context);
  report.notices.insert(report.notices.begin(), search.notices.begin(), search.notices.end());
  model.options = settings_of(options);
  model.fits = report.fits;
  model.decomposition = recommender.state().decomposition;
  if (model.decomposition) model.decomposition_method = decomposition_for(options.method);
  if (!model.decomposition) model.decomposition = hosvd_to_blend(data.sparse(), options, context);
  model.recommender = std::move(recommender);
  return std::move(report);
}

}  // namespace

void require_valid(const RecommenderOptions& options) {
  MethodInfo method = recommender_named(options.method);
  method.options.emplace_back("rank");
  require_valid(options, {&method, 1});
}

Result<Model> train(const Dataset& data, const RecommenderOptions& options,
                    const Context& context) {
  require_valid(options);
  require_taggings(data);
  if (std::holds_alternative<DenseTensor>(data.tensor()))
    return train(as_sparse(data, context), options, context);

  const Stopwatch stopwatch;
  std::vector<Mode> predicted = predicted_modes(data.modes(), options);
  Result<Model> result{{.method = options.method,
                        .options = settings_of(options),
                        .modes = data.modes(),
                        .entries = data.values().size(),
                        .decomposition_method = "hosvd",
                        .schema = data.schema()}};
  Model& model = result.value;
  std::shared_ptr<const SparseTensor> rows;
  if (predicted.empty()) {
    result.report = add_tag_recommender(model, data, options, context);
    if (recommender_named(options.method).accepts("predict")) predicted = {kItem};
  } else {
    rows = rows_to_learn(data, context);
    model.decomposition = hosvd_to_blend(*rows, options, context);
  }
  model.predictor = train_predictor(predictor_state(model, rows), predicted, options.seed, context);
  model.usage =
      usage_of(*model.predictor->state().rows, model.predictor->state().roles.users, context);
  result.report.seconds = stopwatch.seconds();
  return result;
}

}  // namespace cubesvd
