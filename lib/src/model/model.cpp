#include "cubesvd/model/model.hpp"

#include <fmt/format.h>

#include "cubesvd/base/error.hpp"
#include "cubesvd/base/stopwatch.hpp"
#include "cubesvd/decomp/cp_diagnosis.hpp"

namespace cubesvd {

namespace {

Settings settings_of(const DecomposeOptions& options, bool is_partial) {
  Settings settings{{"seed", options.seed}};
  if (!options.ranks.empty()) settings["rank"] = options.ranks;
  if (options.energy) settings["energy"] = *options.energy;
  if (options.method == Method::hosvd) return settings;
  settings["iterations"] = static_cast<std::uint64_t>(options.stopping.max_sweeps);
  if (options.stopping.tolerance) settings["tolerance"] = *options.stopping.tolerance;
  if (options.restarts) settings["restarts"] = static_cast<std::uint64_t>(*options.restarts);
  if (options.nonnegative) settings["nonnegative"] = true;
  if (is_partial) settings["missing"] = std::string("ignore");
  return settings;
}

}  // namespace

Result<Model> decompose(const TensorOperator& x, Vocabularies modes,
                        const DecomposeOptions& options, const Context& context) {
  if (shape_of(modes) != x.shape()) throw InvalidArgument("each index needs a label");
  auto [result, report] = decompose(x, options, context);
  Model model{std::string(kMethodNames.at(static_cast<Count>(options.method))),
              settings_of(options, x.is_partial()),
              std::move(modes),
              x.entries(),
              std::make_shared<const Decomposition>(std::move(result)),
              std::nullopt,
              report.fits};
  if (options.method == Method::cp) {
    model.core_consistency = core_consistency(x, model.decomposition->cp(), context);
    if (const auto pairs = degenerate_pairs(model.decomposition->cp()); !pairs.empty()) {
      report.notices.push_back(
          fmt::format("components {} and {} are degenerate: they mostly cancel each other; lower "
                      "the rank, or pass --nonnegative",
                      pairs[0][0] + 1, pairs[0][1] + 1));
    }
  }
  return {std::move(model), std::move(report)};
}

Result<Model> decompose(const Dataset& data, const DecomposeOptions& options,
                        const Context& context) {
  return decompose(*make_operator(data), data.modes(), options, context);
}

Result<Model> train(const Dataset& data, const RecommenderOptions& options,
                    const Context& context) {
  constexpr Index kSimilarityRank = 32;
  const Stopwatch stopwatch;
  if (data.is_partial())
    throw InvalidArgument(
        "a recommender takes an absent tagging for one not given, so it cannot take --missing "
        "ignore");
  auto [recommender, report] = train_recommender(data.sparse(), data.times(), options, context);
  std::shared_ptr<const Decomposition> decomposition = recommender.state().decomposition;
  if (!decomposition) {
    const DecomposeOptions similarity{
        .ranks = options.ranks.empty() ? Shape{kSimilarityRank} : options.ranks,
        .seed = options.seed};
    decomposition = std::make_shared<const Decomposition>(
        decompose(*make_operator(data.sparse()), similarity, context).value);
  }
  Settings settings = settings_of({.ranks = options.ranks, .seed = options.seed}, false);
  for (const std::string& signal : options.without) settings["without-" + signal] = true;
  report.seconds = stopwatch.seconds();
  return {{options.method, std::move(settings), data.modes(), data.values().size(),
           std::move(decomposition), std::move(recommender), report.fits},
          std::move(report)};
}

}  // namespace cubesvd
