#include "cubesvd/eval/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cubesvd {

Estimate estimate_mean(std::span<const double> samples) {
  constexpr double kNormal95 = 1.96;
  const auto count = static_cast<double>(samples.size());
  const double mean = std::reduce(samples.begin(), samples.end()) / count;
  double squares = 0;
  for (const double sample : samples) squares += std::pow(sample - mean, 2);
  return {mean, kNormal95 * std::sqrt(squares / std::max(count - 1, 1.0) / count)};
}

}  // namespace cubesvd
