#include "cubesvd/recommend/recommender.hpp"

#include <fmt/format.h>

#include <array>

#include "base/parallel.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/base/stopwatch.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/decomp/decompose.hpp"
#include "recommend/methods.hpp"

namespace cubesvd {
namespace {

constexpr Index kDefaultRank = 32;

// The default is cut to the shape here, since the user did not ask for it and needs no notice.
Shape ranks_for(const TensorOperator& x, const RecommenderOptions& options) {
  if (!options.ranks.empty()) return options.ranks;
  Shape ranks = x.shape();
  for (Index& rank : ranks) rank = std::min(rank, kDefaultRank);
  return ranks;
}

Result<Decomposition> by_hosvd(const TensorOperator& x, const RecommenderOptions& options,
                               const Context& context) {
  return hosvd(x, {.ranks = ranks_for(x, options), .seed = options.seed}, context);
}

// Suggestions need the order of the largest scores, and not their last digits.
constexpr Stopping kEnoughToRecommend{.tolerance = 1e-4, .max_sweeps = 100};

Result<Decomposition> by_hooi(const TensorOperator& x, const RecommenderOptions& options,
                              const Context& context) {
  return decompose(x,
                   {.method = Method::hooi,
                    .ranks = ranks_for(x, options),
                    .seed = options.seed,
                    .stopping = kEnoughToRecommend},
                   context);
}

Result<Decomposition> by_cp(const TensorOperator& x, const RecommenderOptions& options,
                            const Context& context) {
  return decompose(x,
                   {.method = Method::cp,
                    .ranks = options.ranks.empty() ? Shape{std::ranges::max(ranks_for(x, options))}
                                                   : options.ranks,
                    .seed = options.seed,
                    .stopping = kEnoughToRecommend,
                    .restarts = 1},
                   context);
}

struct Recipe {
  std::string_view name;
  ScorerPointer (*make_scorer)(const RecommenderState&);
  Result<Decomposition> (*decompose)(const TensorOperator&, const RecommenderOptions&,
                                     const Context&) = nullptr;
  Parts (*learn)(const Taggings&, const RecommenderOptions&, const Context&) = nullptr;
  /// For parts that have a row per user, item or tag.
  Parts (*extend)(const Parts&, const Taggings&, const Context&) = nullptr;
};

constexpr std::array kRecipes{
    Recipe{.name = "auto", .make_scorer = ranker_scorer, .learn = learn_ranker},
    Recipe{.name = "hosvd", .make_scorer = cell_scorer, .decompose = by_hosvd},
    Recipe{.name = "hooi", .make_scorer = cell_scorer, .decompose = by_hooi},
    Recipe{.name = "cp", .make_scorer = cell_scorer, .decompose = by_cp},
    Recipe{.name = "svd", .make_scorer = svd_scorer, .decompose = by_hosvd},
    Recipe{.name = "popular", .make_scorer = popular_scorer},
    Recipe{.name = "mix", .make_scorer = mix_scorer},
    Recipe{.name = "recency", .make_scorer = recency_scorer},
    Recipe{.name = "folkrank", .make_scorer = folkrank_scorer},
    Recipe{.name = "penalty-reward", .make_scorer = penalty_reward_scorer},
    Recipe{.name = "pitf", .make_scorer = pitf_scorer, .learn = learn_pitf, .extend = extend_pitf},
};

const Recipe& find_method(const std::string& name) {
  const auto* method = std::ranges::find(kRecipes, name, &Recipe::name);
  if (method != kRecipes.end()) return *method;
  throw InvalidArgument(fmt::format("there is no method {}; the methods are {}", in_quotes(name),
                                    fmt::join(recommender_names(), ", ")));
}

void fill_by_popularity(Ranking& ranking, const Taggings& taggings, std::vector<Index> taken,
                        Count count) {
  const double score = ranking.empty() ? 0 : std::min(0.0, ranking.back().score);
  for (const Scored& tag : ranking) taken.push_back(tag.index);
  std::ranges::sort(taken);
  for (const Index tag : taggings.by_popularity()) {
    if (ranking.size() == count) break;
    if (!std::ranges::binary_search(taken, tag)) ranking.push_back({tag, score});
  }
}

}  // namespace

const DenseTensor& matrix_part(const Parts& parts, const std::string& name) {
  const auto found = parts.find(name);
  if (found == parts.end() || found->second.order() != 2) {
    throw InvalidArgument(fmt::format("the recommender lacks the matrix {}", name));
  }
  return found->second;
}

Recommender::Recommender(RecommenderState state, const Context& context)
    : state_(std::make_shared<const RecommenderState>(std::move(state))) {
  const Recipe& method = find_method(state_->method);
  if (!state_->taggings) throw InvalidArgument("a recommender needs taggings");
  if (method.decompose != nullptr &&
      (!state_->decomposition || state_->decomposition->shape() != taggings().shape())) {
    throw InvalidArgument(
        fmt::format("{} needs a decomposition of the taggings' shape", method.name));
  }
  const ThreadScope threads(context);
  scorer_ = method.make_scorer(*state_);
}

Ranking Recommender::recommend(Query query, Count count) const {
  const Shape& shape = taggings().shape();
  if ((query.user && *query.user >= shape[kUser]) || (query.item && *query.item >= shape[kItem]) ||
      std::ranges::any_of(query.given, [&](Index tag) { return tag >= shape[kTag]; })) {
    throw InvalidArgument("the query is outside the training data");
  }
  if (const auto post = query.user && query.item ? taggings().find_post(*query.user, *query.item)
                                                 : std::nullopt) {
    std::ranges::copy(taggings().post_tags().indices(*post), std::back_inserter(query.given));
  }
  std::ranges::sort(query.given);
  query.given.erase(std::unique(query.given.begin(), query.given.end()), query.given.end());
  count = std::min<Count>(count, shape[kTag]);

  TopTags top(taggings(), query, count);
  scorer_->score(query, top);
  Ranking ranking = std::move(top).ranking();
  if (ranking.size() < count) fill_by_popularity(ranking, taggings(), query.given, count);
  return ranking;
}

std::vector<std::string> recommender_names() {
  std::vector<std::string> names(kRecipes.size());
  std::ranges::transform(kRecipes, names.begin(), &Recipe::name);
  return names;
}

bool truncates_hosvd(const std::string& method) {
  return find_method(method).decompose == by_hosvd;
}

Result<Recommender> train_recommender(const SparseTensor& x, std::span<const double> times,
                                      const RecommenderOptions& options, const Context& context) {
  const Stopwatch stopwatch;
  const Recipe& method = find_method(options.method);
  const ThreadScope threads(context);
  RecommenderState state{options.method, std::make_shared<const Taggings>(x, times, context)};
  Report report;
  if (method.decompose != nullptr) {
    Result<Decomposition> result = method.decompose(*make_operator(x), options, context);
    state.decomposition = std::make_shared<const Decomposition>(std::move(result.value));
    report = std::move(result.report);
  }
  if (method.learn != nullptr) state.parts = method.learn(*state.taggings, options, context);
  Recommender recommender(std::move(state), context);
  report.seconds = stopwatch.seconds();
  return {std::move(recommender), std::move(report)};
}

Recommender extend(const Recommender& recommender, std::shared_ptr<const Taggings> taggings,
                   std::shared_ptr<const Decomposition> decomposition, const Context& context) {
  const RecommenderState& old = recommender.state();
  if (!taggings ||
      !std::ranges::equal(old.taggings->shape(), taggings->shape(), std::less_equal{})) {
    throw InvalidArgument("an extension must keep every user, item and tag");
  }
  const Recipe& method = find_method(old.method);
  Parts parts = method.extend != nullptr ? method.extend(old.parts, *taggings, context) : old.parts;
  return Recommender({old.method, std::move(taggings), std::move(decomposition), std::move(parts)},
                     context);
}

}  // namespace cubesvd
