#include "cubesvd/eval/rank_search.hpp"

#include <algorithm>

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
      : context_(context), posts_(even_sample(test_posts(halves.train.modes(), halves.test))) {
    options.ranks = {kRanks.back()};
    whole_ = train_recommender(halves.train.sparse(), halves.train.times(), options, context)
                 .value.state();
  }

  RankChoice run() && {
    for (const Index rank : kRanks) attempt({rank, rank, rank});
    // `svd` uses only the tag factor.
    for (Shape before; whole_.method != "svd" && before != choice_.ranks;) {
      before = choice_.ranks;
      for (const Mode mode : {kTag, kItem, kUser}) vary(mode);
    }
    return std::move(choice_);
  }

 private:
  void vary(Mode mode) {
    Shape ranks = choice_.ranks;
    for (const Index rank : kRanks) {
      ranks[mode] = rank;
      attempt(ranks);
    }
  }

  void attempt(Shape ranks) {
    std::ranges::transform(ranks, whole_.decomposition->ranks(), ranks.begin(), std::ranges::min);
    if (std::ranges::count(choice_.trials, ranks, &RankTrial::ranks) > 0) return;
    RecommenderState state = whole_;
    state.decomposition =
        std::make_shared<const Decomposition>(truncate(*whole_.decomposition, ranks));
    double score = 0;
    for (const Estimate& f1 : measure(Recommender(std::move(state), context_), posts_, context_).f1)
      score += f1.value / kListLength;
    if (score > best_) {
      best_ = score;
      choice_.ranks = ranks;
    }
    choice_.trials.push_back({std::move(ranks), score});
  }

  const Context& context_;
  std::vector<TestPost> posts_;
  RecommenderState whole_;
  RankChoice choice_;
  double best_ = -1;
};

}  // namespace

RankChoice search_ranks(const Dataset& train, const RecommenderOptions& options,
                        SplitKind validation, const Context& context) {
  if (!truncates_hosvd(options.method))
    throw InvalidArgument("ranks can be searched only for hosvd and svd");
  return RankSearch(split(train, validation, options.seed, context), options, context).run();
}

}  // namespace cubesvd
