#pragma once

#include <algorithm>

#include "analysis/best_of.hpp"
#include "cubesvd/recommend/recommender.hpp"
#include "recommend/live/live_taggings.hpp"
#include "recommend/parts.hpp"

namespace cubesvd {

/// Collects the best tags for a query. It passes over those given or not allowed, and breaks ties
/// by popularity.
class TopTags {
 public:
  TopTags(const LiveTaggings& taggings, const Query& query, Count count)
      : taggings_(taggings), query_(query), count_(count), best_(count, {&taggings}) {}

  [[nodiscard]] Count count() const { return count_; }
  /// No score below this can get in any more.
  [[nodiscard]] double threshold() const { return best_.threshold(); }
  [[nodiscard]] bool passes_over(Index tag) const {
    return std::ranges::binary_search(query_.given, tag) || !is_allowed(query_.allowed, tag) ||
           taggings_.is_gone(tag);
  }

  /// Offer each tag once at most.
  void offer(Index tag, double score) {
    if (score >= threshold() && !passes_over(tag)) best_.offer({tag, score});
  }

  [[nodiscard]] Ranking ranking() && { return std::move(best_).ranking(); }

 private:
  struct IsMorePopular {
    bool operator()(Index tag, Index other) const { return taggings->is_more_popular(tag, other); }
    const LiveTaggings* taggings;
  };

  const LiveTaggings& taggings_;
  const Query& query_;
  Count count_;
  BasicBestOf<IsMorePopular> best_;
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
  /// The scorer for the taggings that a revision has left. It is null if this one scores by what it
  /// has learned, which stays as it is.
  [[nodiscard]] virtual std::shared_ptr<const Scorer> after(
      const Revision& /*revision*/, const LiveTaggings& /*taggings*/) const {
    return nullptr;
  }
};

}  // namespace cubesvd
