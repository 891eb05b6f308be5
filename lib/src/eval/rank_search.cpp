#include "cubesvd/eval/rank_search.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "cubesvd/base/error.hpp"
#include "cubesvd/eval/metrics.hpp"
#include "cubesvd/rank/training.hpp"

namespace cubesvd {
namespace {

constexpr std::array<Index, 14> kRanks{1, 2, 3, 4, 6, 8, 10, 13, 16, 20, 25, 32, 45, 64};
constexpr Count kMostPosts = 2000;

std::vector<HeldOutQuestion> even_sample(const std::vector<HeldOutQuestion>& posts) {
  std::vector<HeldOutQuestion> sample(std::min(posts.size(), kMostPosts));
  for (Count i = 0; i < sample.size(); ++i) sample[i] = posts[i * posts.size() / sample.size()];
  return sample;
}

class RankSearch {
 public:
  RankSearch(const Split& split_data, RecommenderOptions options, const Context& context)
      : train_(split_data.train),
        options_(std::move(options)),
        context_(context),
        posts_(even_sample(held_out_questions(split_data.train.modes(), split_data.test, kTag))) {}

  RankChoice by_training() && {
    const Index longest = std::ranges::max(train_.shape());
    for (Index rank = 1; rank <= std::min(kRanks.back(), longest); rank *= 2)
      record({rank}, trained_at(rank));
    return std::move(choice_);
  }

  // One HO-SVD serves all trials, since its leading components are the HO-SVD at lower ranks.
  RankChoice by_truncation() && {
    const RankingEngine whole = trained_at(kRanks.back());
    for (const Index rank : kRanks) try_truncation(whole, {rank, rank, rank});
    // `svd` uses only the tag factor, so unequal ranks would change nothing.
    if (options_.method == "svd") return std::move(choice_);
    // Coordinate search: tunes one mode's rank at a time until a whole pass changes nothing.
    Shape before;
    while (before != choice_.ranks) {
      before = choice_.ranks;
      for (const Mode mode : {kTag, kItem, kUser}) try_ranks_of_mode(whole, mode);
    }
    return std::move(choice_);
  }

 private:
  RankingEngine trained_at(Index rank) {
    options_.ranks = {rank};
    return train_engine(train_, options_, Purpose::evaluation, context_).value;
  }

  void try_ranks_of_mode(const RankingEngine& whole, Mode mode) {
    Shape ranks = choice_.ranks;
    for (const Index rank : kRanks) {
      ranks[mode] = rank;
      try_truncation(whole, ranks);
    }
  }

  void try_truncation(const RankingEngine& whole, Shape ranks) {
    TrainedTable table = whole.table();
    const Decomposition& hosvd = *whole.table().learned.decomposition;
    std::ranges::transform(ranks, hosvd.ranks(), ranks.begin(), std::ranges::min);
    if (std::ranges::count(choice_.trials, ranks, &RankTrial::ranks) > 0) return;
    table.learned.decomposition = std::make_shared<const Decomposition>(truncate(hosvd, ranks));
    record(std::move(ranks), RankingEngine(std::move(table), whole.index()));
  }

  void record(Shape ranks, const RankingEngine& engine) {
    constexpr Count kListLength = 5;
    const MethodScores scores = measure(engine, posts_, kListLength, context_);
    double score = 0;
    for (Count length = 1; length <= kListLength; ++length)
      score += scores.at("f1", length).value / kListLength;
    if (score > best_) {
      best_ = score;
      choice_.ranks = ranks;
    }
    choice_.trials.push_back({std::move(ranks), score});
  }

  const Dataset& train_;
  RecommenderOptions options_;
  const Context& context_;
  std::vector<HeldOutQuestion> posts_;
  RankChoice choice_;
  double best_ = -1;
};

}  // namespace

RankChoice search_ranks(const Dataset& train, const RecommenderOptions& options,
                        SplitKind validation, const Context& context) {
  require_valid(RecommenderOptions{.searches_rank = true}, {&recommender_named(options.method), 1});
  if (validation == SplitKind::last) validation = SplitKind::last_post;
  const Split split_data = split(train, validation, options.seed, context);
  RankSearch search(split_data, {options.method, {}, options.without, options.seed}, context);
  return decomposition_for(options.method) == "hosvd" ? std::move(search).by_truncation()
                                                      : std::move(search).by_training();
}

Result<std::vector<RankTrial>> settle_ranks(const Dataset& train, RecommenderOptions& options,
                                            SplitKind validation, const Context& context) {
  if (!options.searches_rank) return {};
  validation = options.validation.value_or(validation);
  if (validation == SplitKind::last) validation = SplitKind::last_post;
  options.searches_rank = false;
  options.validation.reset();
  RankChoice choice = search_ranks(train, options, validation, context);
  options.ranks = choice.ranks;
  const std::string notice =
      fmt::format("chose rank {} for {}, of {} tried on a {} split of the training data",
                  fmt::join(choice.ranks, ","), options.method, choice.trials.size(),
                  name_of(validation, kSplitNames));
  return {std::move(choice.trials), {.notices = {notice}}};
}

}  // namespace cubesvd
