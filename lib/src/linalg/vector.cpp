#include "cubesvd/linalg/vector.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace cubesvd {
namespace {

// Sums term(i) over [begin, end). Pairwise summation keeps the rounding error near log(n) ulps.
// The compiler is not allowed to reorder additions, so it needs separate accumulators to vectorise.
template <class Term>
double pairwise_sum(Count begin, Count end, const Term& term) {
  constexpr Count kLeaf = 1024;
  constexpr Count kLanes = 8;
  if (end - begin > kLeaf) {
    const Count middle = begin + (end - begin) / 2;
    return pairwise_sum(begin, middle, term) + pairwise_sum(middle, end, term);
  }
  std::array<double, kLanes> lanes{};
  for (; begin + kLanes <= end; begin += kLanes) {
    for (Count lane = 0; lane < kLanes; ++lane) lanes[lane] += term(begin + lane);
  }
  double sum = 0;
  for (; begin < end; ++begin) sum += term(begin);
  for (const double lane : lanes) sum += lane;
  return sum;
}

}  // namespace

double dot(std::span<const double> a, std::span<const double> b) {
  return pairwise_sum(0, a.size(), [&](Count i) { return a[i] * b[i]; });
}

double largest_magnitude(std::span<const double> values) {
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  return largest;
}

double norm(std::span<const double> values) {
  const double squares = dot(values, values);
  const bool is_in_safe_range = squares > 1e-250 && squares < 1e250;
  if (std::isnan(squares) || is_in_safe_range) return std::sqrt(squares);
  // The squares may have overflowed or underflowed, so sum them again relative to the largest.
  const double largest = largest_magnitude(values);
  if (largest == 0) return 0;
  return largest * std::sqrt(pairwise_sum(0, values.size(), [&](Count i) {
           return (values[i] / largest) * (values[i] / largest);
         }));
}

}  // namespace cubesvd
