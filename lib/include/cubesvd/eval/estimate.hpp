#pragma once

#include <span>

namespace cubesvd {

/// A mean, and half the width of its 95% confidence interval.
struct Estimate {
  double value = 0;
  double margin = 0;
};

/// `samples` must not be empty.
[[nodiscard]] Estimate estimate_mean(std::span<const double> samples);

}  // namespace cubesvd
