#pragma once

#include <algorithm>
#include <cmath>

namespace cubesvd {

/// Welford's running mean and variance, which stay accurate when the mean is large. The sums are
/// scaled by the largest magnitude so far, so that no square overflows or underflows.
class Moments {
 public:
  void add(double value) {
    if (std::abs(value) > scale_) {
      const double shrink = scale_ / std::abs(value);
      mean_ *= shrink;
      squares_ *= shrink * shrink;
      scale_ = std::abs(value);
    }
    const double relative = value == 0 ? 0 : value / scale_;
    const double step = relative - mean_;
    ++count_;
    mean_ += step / count_;
    squares_ += step * (relative - mean_);
  }

  [[nodiscard]] double mean() const { return mean_ * scale_; }
  [[nodiscard]] double deviation() const {
    return std::sqrt(squares_ / std::max(count_, 1.0)) * scale_;
  }

 private:
  double count_ = 0;
  double scale_ = 0;
  double mean_ = 0;
  double squares_ = 0;
};

}  // namespace cubesvd
