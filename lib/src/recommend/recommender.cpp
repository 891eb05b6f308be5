#include "cubesvd/recommend/recommender.hpp"

#include <fmt/format.h>

#include <array>

#include "base/parallel.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/base/stopwatch.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/decomp/decompose.hpp"
#include "recommend/label_parts.hpp"
#include "recommend/methods.hpp"

namespace cubesvd {
namespace {

Result<Decomposition> factors_to_score_by(const TensorOperator& x, const Method& method,
                                          const RecommenderOptions& given, const Context& context) {
  constexpr Index kDefaultRank = 32;
  DecomposeOptions options{
      .method = std::string(method.info.name), .ranks = given.ranks, .seed = given.seed};
  if (options.ranks.empty()) {
    // The default is cut to the shape here, since the user did not ask for it and needs no notice.
    for (const Index size : x.shape()) options.ranks.push_back(std::min(size, kDefaultRank));
    if (method.form == Form::cp) options.ranks = {std::ranges::max(options.ranks)};
  }
  // Suggestions need the order of the largest scores, and not their last digits.
  if (method.info.accepts("tolerance")) options.stopping.tolerance = 1e-4;
  if (method.info.accepts("iterations")) options.stopping.max_sweeps = 100;
  if (method.info.accepts("restarts")) options.restarts = 1;
  return decompose(x, options, context);
}

void fill_by_popularity(Ranking& ranking, const LiveTaggings& taggings, const Query& query,
                        Count count) {
  std::vector<Index> taken = query.given;
  const double score = ranking.empty() ? 0 : std::min(0.0, ranking.back().score);
  for (const Scored& tag : ranking) taken.push_back(tag.index);
  std::ranges::sort(taken);
  taggings.visit_by_popularity([&](Index tag) {
    if (is_allowed(query.allowed, tag) && !std::ranges::binary_search(taken, tag))
      ranking.push_back({tag, score});
    return ranking.size() < count;
  });
}

Query without_labels_past(const Shape& shape, const Query& query) {
  Query known{query.user < shape[kUser] ? query.user : std::nullopt,
              query.item < shape[kItem] ? query.item : std::nullopt, query.given};
  std::erase_if(known.given, [&](Index tag) { return tag >= shape[kTag]; });
  return known;
}

}  // namespace

const DenseTensor& matrix_part(const Parts& parts, std::string_view name) {
  const auto found = parts.find(std::string(name));
  if (found == parts.end() || found->second.order() != 2) {
    throw InvalidArgument(fmt::format("the recommender lacks the matrix {}", name));
  }
  return found->second;
}

Recommender::Recommender(RecommenderState state, const Context& context)
    : state_(std::make_shared<const RecommenderState>(std::move(state))) {
  const Recipe& method = recipe_for(state_->method);
  if (!state_->taggings) throw InvalidArgument("a recommender needs taggings");
  if (!method.decomposition.empty() &&
      (!state_->decomposition || state_->decomposition->shape() != taggings().shape())) {
    throw InvalidArgument(
        fmt::format("{} needs a decomposition of the taggings' shape", method.info.name));
  }
  const ThreadScope threads(context);
  live_ = std::make_shared<const LiveTaggings>(taggings());
  scorer_ = method.make_scorer(*state_);
}

Recommender Recommender::after(const Revision& revision) const {
  auto now = std::make_shared<LiveTaggings>(*live_);
  now->apply(revision);
  Recommender next = *this;
  auto scorer = scorer_->after(revision, *now);
  next.lags_ = !scorer;
  if (scorer) next.scorer_ = std::move(scorer);
  next.live_ = std::move(now);
  return next;
}

Query Recommender::with_known_tags(Query query) const {
  const Shape& shape = live_->shape();
  if ((query.user && *query.user >= shape[kUser]) || (query.item && *query.item >= shape[kItem]) ||
      std::ranges::any_of(query.given, [&](Index tag) { return tag >= shape[kTag]; }) ||
      (!query.allowed.empty() && query.allowed.size() != shape[kTag])) {
    throw InvalidArgument("the query is outside the training data");
  }
  if (const auto post =
          query.user && query.item ? live_->find_post(*query.user, *query.item) : std::nullopt) {
    std::ranges::copy(live_->post_tags(*post).indices, std::back_inserter(query.given));
  }
  std::ranges::sort(query.given);
  query.given.erase(std::unique(query.given.begin(), query.given.end()), query.given.end());
  return query;
}

std::vector<Reason> Recommender::explain(Query query, Index tag) const {
  if (tag >= live_->shape()[kTag]) throw InvalidArgument("the tag is outside the training data");
  return scorer_->explain(with_known_tags(std::move(query)), tag);
}

Ranking Recommender::recommend(Query query, Count count) const {
  query = with_known_tags(std::move(query));
  count = std::min<Count>(count, live_->shape()[kTag]);

  TopTags top(*live_, query, count);
  lags_ ? scorer_->score(without_labels_past(taggings().shape(), query), top)
        : scorer_->score(query, top);
  Ranking ranking = std::move(top).ranking();
  if (ranking.size() < count) fill_by_popularity(ranking, *live_, query, count);
  return ranking;
}

Result<Recommender> train_recommender(const SparseTensor& x, std::span<const double> times,
                                      const RecommenderOptions& options, const Context& context) {
  const Stopwatch stopwatch;
  const Recipe& method = recipe_for(options.method);
  require_valid(options, {&method.info, 1});
  if (options.searches_rank) throw InvalidArgument("`rank=auto` needs labelled data; call train");
  const ThreadScope threads(context);
  RecommenderState state{options.method, std::make_shared<const Taggings>(x, times, context)};
  Report report;
  if (!method.decomposition.empty()) {
    Result<Decomposition> result = factors_to_score_by(
        *make_operator(x), method_named(method.decomposition), options, context);
    state.decomposition = std::make_shared<const Decomposition>(std::move(result.value));
    report = std::move(result.report);
  }
  if (method.learn != nullptr) state.parts = method.learn(*state.taggings, options, context);
  Recommender recommender(std::move(state), context);
  report.seconds = stopwatch.seconds();
  return {std::move(recommender), std::move(report)};
}

Recommender extend(const RecommenderState& old, std::shared_ptr<const Taggings> taggings,
                   std::shared_ptr<const Decomposition> decomposition, const Context& context) {
  if (!taggings ||
      !std::ranges::equal(old.taggings->shape(), taggings->shape(), std::less_equal{})) {
    throw InvalidArgument("an extension must keep every user, item and tag");
  }
  const Recipe& method = recipe_for(old.method);
  Parts parts = method.extend != nullptr ? method.extend(old.parts, *taggings, context) : old.parts;
  return Recommender({old.method, std::move(taggings), std::move(decomposition), std::move(parts)},
                     context);
}

Recommender extend(const Recommender& recommender, std::shared_ptr<const Taggings> taggings,
                   std::shared_ptr<const Decomposition> decomposition, const Context& context) {
  return extend(recommender.state(), std::move(taggings), std::move(decomposition), context);
}

void keep_labels(RecommenderState& state, Mode mode, Index size, std::span<const Index> kept) {
  if (const std::string name(recipe_for(state.method).tables.at(mode)); !name.empty())
    keep_rows(state.parts, name, size, kept);
}

void keep_rows(Parts& parts, const std::string& name, Index labels, std::span<const Index> kept) {
  const DenseTensor& old = matrix_part(parts, name);
  if (old.shape()[0] < labels) throw InvalidArgument(name + " needs a row for each label");
  Buffer<double> values;
  const auto keep = [&](Index row) {
    values.insert(values.end(), row_of(old, row).begin(), row_of(old, row).end());
  };
  std::ranges::for_each(kept, keep);
  for (Index row = labels; row < old.shape()[0]; ++row) keep(row);
  parts[name] = DenseTensor({narrow<Index>(kept.size()) + old.shape()[0] - labels, old.shape()[1]},
                            std::move(values));
}

}  // namespace cubesvd
