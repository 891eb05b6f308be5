#include "cubesvd/eval/rank_search.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "cubesvd/base/error.hpp"
#include "cubesvd/eval/metrics.hpp"

namespace cubesvd {
namespace {

constexpr std::array<Index, 14> kRanks{1, 2, 3, 4, 6, 8, 10, 13, 16, 20, 25, 32, 45, 64};
constexpr Count kMostPosts = 2000;

std::vector<TestPost> even_sample(const std::vector<TestPost>& posts) {
  std::vector<TestPost> sample(std::min(posts.size(), kMostPosts));
  for (Count i = 0; i < sample.size(); ++i) sample[i] = posts[i * posts.size() / sample.size()];
  return sample;
}

class RankSearch {
 public:
  RankSearch(const Split& halves, RecommenderOptions options, const Context& context)
      : train_(halves.train),
        options_(std::move(options)),
        context_(context),
        posts_(even_sample(test_posts(halves.train.modes(), halves.test))) {}

  RankChoice by_training() && {
    const Index longest = std::ranges::max(train_.shape());
    for (Index rank = 1; rank <= std::min(kRanks.back(), longest); rank *= 2)
      record({rank}, trained_at(rank));
    return std::move(choice_);
  }

  RankChoice by_truncation() && {
    const RecommenderState whole = trained_at(kRanks.back()).state();
    for (const Index rank : kRanks) attempt(whole, {rank, rank, rank});
    // `svd` uses only the tag factor.
    for (Shape before; whole.method != "svd" && before != choice_.ranks;) {
      before = choice_.ranks;
      for (const Mode mode : {kTag, kItem, kUser}) vary(whole, mode);
    }
    return std::move(choice_);
  }

 private:
  Recommender trained_at(Index rank) {
    options_.ranks = {rank};
    return train_recommender(train_.sparse(), train_.times(), options_, context_).value;
  }

  void vary(const RecommenderState& whole, Mode mode) {
    Shape ranks = choice_.ranks;
    for (const Index rank : kRanks) {
      ranks[mode] = rank;
      attempt(whole, ranks);
    }
  }

  void attempt(RecommenderState state, Shape ranks) {
    std::ranges::transform(ranks, state.decomposition->ranks(), ranks.begin(), std::ranges::min);
    if (std::ranges::count(choice_.trials, ranks, &RankTrial::ranks) > 0) return;
    state.decomposition =
        std::make_shared<const Decomposition>(truncate(*state.decomposition, ranks));
    record(std::move(ranks), Recommender(std::move(state), context_));
  }

  void record(Shape ranks, const Recommender& recommender) {
    double score = 0;
    for (const Estimate& f1 : measure(recommender, posts_, context_).f1)
      score += f1.value / kListLength;
    if (score > best_) {
      best_ = score;
      choice_.ranks = ranks;
    }
    choice_.trials.push_back({std::move(ranks), score});
  }

  const Dataset& train_;
  RecommenderOptions options_;
  const Context& context_;
  std::vector<TestPost> posts_;
  RankChoice choice_;
  double best_ = -1;
};

}  // namespace

RankChoice search_ranks(const Dataset& train, const RecommenderOptions& options,
                        SplitKind validation, const Context& context) {
  require_valid(RecommenderOptions{.searches_rank = true}, {&recommender_named(options.method), 1});
  const Split halves = split(train, validation, options.seed, context);
  RankSearch search(halves, {options.method, {}, options.without, options.seed}, context);
  return decomposition_for(options.method) == "hosvd" ? std::move(search).by_truncation()
                                                      : std::move(search).by_training();
}

Result<std::vector<RankTrial>> settle_ranks(const Dataset& train, RecommenderOptions& options,
                                            SplitKind validation, const Context& context) {
  if (!std::exchange(options.searches_rank, false)) return {};
  validation = std::exchange(options.validation, std::nullopt).value_or(validation);
  RankChoice choice = search_ranks(train, options, validation, context);
  options.ranks = choice.ranks;
  const std::string notice =
      fmt::format("chose rank {} for {}, of {} tried on a {} split of the training data",
                  fmt::join(choice.ranks, ","), options.method, choice.trials.size(),
                  name_of(validation, kSplitNames));
  return {std::move(choice.trials), {.notices = {notice}}};
}

}  // namespace cubesvd
