#include "cubesvd/model/model.hpp"

#include "cubesvd/base/error.hpp"
#include "cubesvd/base/stopwatch.hpp"

namespace cubesvd {

Result<Model> decompose(const Dataset& data, const HosvdOptions& options, const Context& context) {
  if (data.is_partial())
    throw InvalidArgument(
        "HO-SVD cannot ignore missing cells; use --method hooi or --method cp, or --missing zero");
  auto [result, report] = hosvd(*make_operator(data), options, context);
  Settings settings{{"seed", options.seed}};
  if (!options.ranks.empty()) settings["rank"] = options.ranks;
  if (options.energy) settings["energy"] = *options.energy;
  return {{"hosvd", std::move(settings), data.modes(), data.values().size(),
           std::make_shared<const Decomposition>(std::move(result))},
          std::move(report)};
}

Result<Model> train(const Dataset& data, const RecommenderOptions& options,
                    const Context& context) {
  constexpr Index kSimilarityRank = 32;
  const Stopwatch stopwatch;
  auto [recommender, report] = train_recommender(data.sparse(), data.times(), options, context);
  std::shared_ptr<const Decomposition> decomposition = recommender.state().decomposition;
  if (!decomposition) {
    const HosvdOptions similarity{
        .ranks = options.ranks.empty() ? Shape{kSimilarityRank} : options.ranks,
        .seed = options.seed};
    decomposition = decompose(data, similarity, context).value.decomposition;
  }
  Settings settings{{"seed", options.seed}};
  if (!options.ranks.empty()) settings["rank"] = options.ranks;
  for (const std::string& signal : options.without) settings["without-" + signal] = true;
  report.seconds = stopwatch.seconds();
  return {{options.method, std::move(settings), data.modes(), data.values().size(),
           std::move(decomposition), std::move(recommender)},
          std::move(report)};
}

}  // namespace cubesvd
