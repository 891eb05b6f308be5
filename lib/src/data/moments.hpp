#pragma once

#include <algorithm>
#include <cmath>

namespace cubesvd {

/// Welford's running mean and variance, which a large mean does not spoil. They are kept relative
/// to the largest value so far, so that no square overflows or vanishes.
class Moments {
 public:
  void add(double value) {
    if (std::abs(value) > unit_) {
      const double shrink = unit_ / std::abs(value);
      mean_ *= shrink;
      squares_ *= shrink * shrink;
      unit_ = std::abs(value);
    }
    const double relative = value == 0 ? 0 : value / unit_;
    const double step = relative - mean_;
    mean_ += step / ++count_;
    squares_ += step * (relative - mean_);
  }

  [[nodiscard]] double mean() const { return mean_ * unit_; }
  [[nodiscard]] double deviation() const {
    return std::sqrt(squares_ / std::max(count_, 1.0)) * unit_;
  }

 private:
  double count_ = 0;
  double unit_ = 0;
  double mean_ = 0;
  double squares_ = 0;
};

}  // namespace cubesvd
