#pragma once

#include <algorithm>
#include <limits>

#include "cubesvd/analysis/ranking.hpp"

namespace cubesvd {

/// Keeps the `count` best of what it is offered. Of equal scores the lower index wins.
class BestOf {
 public:
  explicit BestOf(Count count) : count_(count) {}

  /// No score below this can get in any more.
  [[nodiscard]] double bar() const { return bar_; }

  void offer(Scored candidate) {
    if (candidate.score < bar_ || count_ == 0) return;
    heap_.push_back(candidate);
    std::ranges::push_heap(heap_, IsBetter{});
    if (heap_.size() > count_) {
      std::ranges::pop_heap(heap_, IsBetter{});
      heap_.pop_back();
    }
    if (heap_.size() == count_) bar_ = heap_.front().score;
  }

  [[nodiscard]] Ranking ranking() && {
    std::ranges::sort_heap(heap_, IsBetter{});
    return std::move(heap_);
  }

 private:
  struct IsBetter {
    bool operator()(const Scored& a, const Scored& b) const {
      return a.score != b.score ? a.score > b.score : a.index < b.index;
    }
  };

  Count count_;
  double bar_ = std::numeric_limits<double>::lowest();
  Ranking heap_;
};

}  // namespace cubesvd
