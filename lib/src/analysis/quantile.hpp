#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "cubesvd/base/types.hpp"

namespace cubesvd {

/// The ratio of a normal distribution's standard deviation to its median absolute deviation (MAD).
inline constexpr double kDeviationsPerMad = 1.4826;

/// The quantile at `share`, from 0 to 1, by linear interpolation. `values` must not be empty.
[[nodiscard]] inline double quantile(std::vector<double> values, double share) {
  const double place = share * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(place);
  std::ranges::nth_element(values, below);
  if (place == std::floor(place)) return *below;
  return std::lerp(*below, *std::min_element(below + 1, values.end()), place - std::floor(place));
}

[[nodiscard]] inline double median(std::vector<double> values) {
  return quantile(std::move(values), 0.5);
}

}  // namespace cubesvd
