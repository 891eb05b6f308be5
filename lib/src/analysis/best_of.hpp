#pragma once

#include <algorithm>
#include <limits>

#include "cubesvd/analysis/ranking.hpp"

namespace cubesvd {

/// Keeps the `count` best of what it is offered. Of equal scores, `wins_tie` tells which index
/// wins.
template <class WinsTie>
class BasicBestOf {
 public:
  explicit BasicBestOf(Count count, WinsTie wins_tie = {}) : count_(count), is_better_{wins_tie} {}

  /// No score below this can get in any more.
  [[nodiscard]] double bar() const { return bar_; }

  void offer(Scored candidate) {
    if (candidate.score < bar_ || count_ == 0) return;
    heap_.push_back(candidate);
    std::ranges::push_heap(heap_, is_better_);
    if (heap_.size() > count_) {
      std::ranges::pop_heap(heap_, is_better_);
      heap_.pop_back();
    }
    if (heap_.size() == count_) bar_ = heap_.front().score;
  }

  [[nodiscard]] Ranking ranking() && {
    std::ranges::sort_heap(heap_, is_better_);
    return std::move(heap_);
  }

 private:
  struct IsBetter {
    bool operator()(const Scored& a, const Scored& b) const {
      return a.score != b.score ? a.score > b.score : wins_tie(a.index, b.index);
    }
    WinsTie wins_tie;
  };

  Count count_;
  IsBetter is_better_;
  double bar_ = std::numeric_limits<double>::lowest();
  Ranking heap_;
};

/// Of equal scores the lower index wins.
using BestOf = BasicBestOf<std::less<>>;

}  // namespace cubesvd
