#pragma once

#include <algorithm>

#include "analysis/best_of.hpp"
#include "cubesvd/recommend/recommender.hpp"
#include "recommend/parts.hpp"

namespace cubesvd {

/// Collects the best tags for a query. It passes over those given or not allowed, and breaks ties
/// by popularity.
class TopTags {
 public:
  TopTags(const Taggings& taggings, const Query& query, Count count)
      : taggings_(taggings), query_(query), count_(count), best_(count) {}

  [[nodiscard]] Count count() const { return count_; }
  /// No score below this can get in any more.
  [[nodiscard]] double bar() const { return best_.bar(); }
  [[nodiscard]] bool passes_over(Index tag) const {
    return std::ranges::binary_search(query_.given, tag) || !is_allowed(query_.allowed, tag);
  }

  /// Offer each tag once at most.
  void offer(Index tag, double score) {
    if (score >= bar() && !passes_over(tag)) best_.offer({taggings_.popularity_rank(tag), score});
  }

  [[nodiscard]] Ranking ranking() && {
    Ranking ranking = std::move(best_).ranking();
    for (Scored& tag : ranking) tag.index = taggings_.by_popularity()[tag.index];
    return ranking;
  }

 private:
  const Taggings& taggings_;
  const Query& query_;
  Count count_;
  BestOf best_;
};

/// What differs between recommenders. It borrows the state that it was made from.
class Scorer {
 public:
  Scorer() = default;
  Scorer(const Scorer&) = delete;
  Scorer& operator=(const Scorer&) = delete;
  virtual ~Scorer() = default;

  /// Offers the tags of which it knows something. `query.given` is sorted, and includes the
  /// post's tags from training. It must make no BLAS call and start no threads.
  virtual void score(const Query& query, TopTags& top) const = 0;
  /// Why it offers `tag`, strongest first. Nothing if its score has no parts to tell of.
  [[nodiscard]] virtual std::vector<Reason> explain(const Query& /*query*/, Index /*tag*/) const {
    return {};
  }
};

}  // namespace cubesvd
