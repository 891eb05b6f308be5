#pragma once

#include <algorithm>
#include <limits>
#include <utility>

#include "cubesvd/analysis/ranking.hpp"

namespace cubesvd {

/// Top-k selection: keeps the `count` best candidates in a heap, with the worst of them at the
/// root. `wins_tie` tells which index wins between equal scores.
template <class WinsTie>
class BasicBestOf {
 public:
  explicit BasicBestOf(Count count, WinsTie wins_tie = {}) : count_(count), is_better_{wins_tie} {}

  /// A candidate with a score below this can no longer enter the top `count`.
  [[nodiscard]] double threshold() const { return threshold_; }

  void offer(Scored candidate) {
    if (candidate.score < threshold_ || count_ == 0) return;
    if (heap_.size() < count_) {
      heap_.push_back(candidate);
      std::ranges::push_heap(heap_, is_better_);
    } else if (is_better_(candidate, heap_.front())) {
      replace_worst(candidate);
    }
    if (heap_.size() == count_) threshold_ = heap_.front().score;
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

  // Replaces the root and sifts it down. That is one pass over the heap; a pop and a push make
  // three.
  void replace_worst(Scored candidate) {
    Count place = 0;
    for (Count child = 1; child < count_; child = 2 * place + 1) {
      // Step to the worse of the two children, without branching on the comparison.
      if (child + 1 < count_)
        child += static_cast<Count>(is_better_(heap_[child], heap_[child + 1]));
      if (!is_better_(candidate, heap_[child])) break;
      heap_[place] = heap_[child];
      place = child;
    }
    heap_[place] = candidate;
  }

  Count count_;
  IsBetter is_better_;
  double threshold_ = std::numeric_limits<double>::lowest();
  Ranking heap_;
};

/// Of equal scores the lower index wins.
using BestOf = BasicBestOf<std::less<>>;

}  // namespace cubesvd
