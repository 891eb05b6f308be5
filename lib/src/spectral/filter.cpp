#include "spectral/filter.hpp"

#include <cmath>

namespace cubesvd {

std::optional<Filter> Filter::within_range(double cut, double largest, int most_degree) {
  constexpr double kMostGrowth = 1e8;
  if (!(cut > 0 && largest > cut)) return std::nullopt;
  for (Filter filter{cut, most_degree}; filter.degree > 1; --filter.degree) {
    if (filter(largest) <= kMostGrowth) return filter;
  }
  return std::nullopt;
}

double Filter::operator()(double eigenvalue) const {
  return std::cosh(degree * std::acosh(2 * eigenvalue / cut - 1));
}

double Filter::inverse(double value) const {
  return cut * (1 + std::cosh(std::acosh(value) / degree)) / 2;
}

}  // namespace cubesvd
