#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "cubesvd/linalg/blas.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "rank/scorer.hpp"

namespace cubesvd {

/// Exact maximum inner product search. It goes from the longest vector down, and stops when none
/// that is left could reach the best products so far. Most labels are rare and have short vectors,
/// so it seldom looks at more than a few hundred.
class ProductSearch {
 public:
  /// It borrows `vectors`, which has a row per label.
  explicit ProductSearch(MatrixView vectors) : vectors_(vectors), by_length_(vectors.rows) {
    for (Index label = 0; label < vectors.rows; ++label)
      by_length_[label] = {label, norm(row(label))};
    std::ranges::stable_sort(by_length_, std::greater{}, &Scored::score);
  }

  /// Offers labels with the product of their vector and `direction`.
  /// @param rounding_scale what their rounding error is relative to. Scores are rounded to about
  /// nine digits of it, so that equal ones tie and rounding errors do not order them.
  void offer(std::span<const double> direction, double rounding_scale, TopAnswers& top) const {
    constexpr int kBitsKept = 30;
    const double direction_length = norm(direction);
    if (direction_length == 0 || rounding_scale == 0) return;
    const double step = std::ldexp(1.0, std::ilogb(rounding_scale) - kBitsKept);
    if (direction_length < step) return;
    for (const auto [label, length] : by_length_) {
      // By the Cauchy-Schwarz inequality, no later label can score more than this.
      if (length * direction_length + step < top.threshold()) break;
      // Adding 0 turns -0 into 0.
      top.offer(label, step * std::rint(dot(row(label), direction) / step) + 0.0);
    }
  }

 private:
  [[nodiscard]] std::span<const double> row(Index label) const {
    return {vectors_.data + label * vectors_.columns, vectors_.columns};
  }

  MatrixView vectors_;
  std::vector<Scored> by_length_;
};

}  // namespace cubesvd
