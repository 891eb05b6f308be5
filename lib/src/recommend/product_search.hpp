#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "cubesvd/linalg/blas.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "recommend/scorer.hpp"

namespace cubesvd {

/// Finds the tags whose vectors have the largest products with a direction, exactly. It goes
/// from the longest vector down, and stops when none that is left could reach the best so far.
/// Most tags are rare and have short vectors, so it seldom looks at more than a few hundred.
class ProductSearch {
 public:
  /// It borrows `vectors`, which has a row per tag.
  explicit ProductSearch(MatrixView vectors) : vectors_(vectors), by_length_(vectors.rows) {
    for (Index tag = 0; tag < vectors.rows; ++tag) by_length_[tag] = {tag, norm(row(tag))};
    std::ranges::stable_sort(by_length_, std::greater{}, &Scored::score);
  }

  /// @param scale what the scores' rounding error is relative to. They are rounded to about nine
  ///        digits of it, so that equal ones tie and the error does not order them.
  void offer(std::span<const double> direction, double scale, TopTags& top) const {
    const double reach = norm(direction);
    if (reach == 0 || scale == 0) return;
    const double grain = std::ldexp(1.0, std::ilogb(scale) - 30);
    if (reach < grain) return;
    for (const auto [tag, length] : by_length_) {
      if (length * reach + grain < top.threshold()) break;
      // Adding 0 turns -0 into 0.
      top.offer(tag, grain * std::rint(dot(row(tag), direction) / grain) + 0.0);
    }
  }

 private:
  [[nodiscard]] std::span<const double> row(Index tag) const {
    return {vectors_.data + tag * vectors_.columns, vectors_.columns};
  }

  MatrixView vectors_;
  std::vector<Scored> by_length_;
};

}  // namespace cubesvd
