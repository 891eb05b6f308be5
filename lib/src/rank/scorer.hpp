#pragma once

#include "analysis/best_of.hpp"
#include "rank/query_context.hpp"

namespace cubesvd {

/// Collects the best answers to a query. It skips the labels that may not be answers, and breaks
/// ties by popularity.
class TopAnswers {
 public:
  /// @param left_out labels that may not be answers, ascending.
  /// @param all_scores if it is not empty, every score that is offered is written there.
  TopAnswers(const QueryContext& context, std::span<const Index> left_out, Count count,
             std::span<double> all_scores = {})
      : context_(context),
        left_out_(left_out),
        count_(count),
        all_scores_(all_scores),
        best_(count, {&context.index, context.query.mode}) {}

  [[nodiscard]] Count count() const { return count_; }
  /// No score below this can get in any more.
  [[nodiscard]] double threshold() const { return best_.threshold(); }
  [[nodiscard]] bool may_be_answer(Index label) const {
    return is_allowed(context_.query.allowed, label) &&
           !std::ranges::binary_search(left_out_, label) &&
           !context_.index.is_gone(context_.query.mode, label);
  }

  /// Offer each label once at most.
  void offer(Index label, double score) {
    if (!all_scores_.empty()) {
      all_scores_[label] = score;
    } else if (score >= threshold() && may_be_answer(label)) {
      best_.offer({label, score});
    }
  }

  /// The best of what was offered. If that is too few, the most popular of the others follow.
  [[nodiscard]] Ranking ranking() &&;

 private:
  struct IsMorePopular {
    bool operator()(Index label, Index other) const {
      return index->is_more_popular(mode, label, other);
    }
    const TableIndex* index;
    Mode mode;
  };

  const QueryContext& context_;
  std::span<const Index> left_out_;
  Count count_;
  std::span<double> all_scores_;
  BasicBestOf<IsMorePopular> best_;
};

/// One way to rank a mode: the Ranker of `auto`, or a baseline. It never changes, and borrows the
/// trained table. It makes no BLAS call and starts no threads.
class Scorer {
 public:
  Scorer() = default;
  Scorer(const Scorer&) = delete;
  Scorer& operator=(const Scorer&) = delete;
  virtual ~Scorer() = default;

  /// Offers the labels of which it knows something.
  virtual void score(const QueryContext& context, TopAnswers& top) const = 0;
  /// Why it offers `answer`, strongest first. Nothing if its score has no parts to tell of.
  [[nodiscard]] virtual std::vector<Reason> explain(const QueryContext& /*context*/,
                                                    Index /*answer*/) const {
    return {};
  }
};

/// What a scorer or a signal is made from.
struct RankingSetup {
  const TableIndex& index;
  const Learned& learned;
  /// The mode to rank.
  Mode mode;
  /// Takes any further index that is needed.
  DerivedIndexes& derived;
};

/// What a method or a signal learns from.
struct LearningSetup {
  const TableIndex& index;
  /// The mode to rank.
  Mode mode;
  /// The ranks that the user gave, if any.
  const Shape& ranks;
  /// What was learned for fewer labels, when more are folded in. It is empty in training.
  const Parts& earlier;
  std::uint64_t seed;
  const Context& context;
};

/// The tags of posts have signals and methods of their own. Every other mode is a column.
enum class Task { post_tags, column };

[[nodiscard]] inline Task task_of(const Roles& roles, Mode mode) {
  return roles.are_taggings && mode == kTag ? Task::post_tags : Task::column;
}

/// The few reasons that have most weight, strongest first.
[[nodiscard]] std::vector<Reason> main_reasons(std::vector<Reason> reasons);

/// Reasons that several methods give.
[[nodiscard]] Reason popularity_reason(const QueryContext& context, Index answer);
[[nodiscard]] Reason co_occurrence_reason(const QueryContext& context, Mode given_mode,
                                          Index answer);

}  // namespace cubesvd
