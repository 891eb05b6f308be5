#pragma once

#include <span>

#include "cubesvd/base/types.hpp"

// These make no BLAS call, so any number of threads may use them at once.
namespace cubesvd {

/// `a` and `b` must be equally long.
[[nodiscard]] double dot(std::span<const double> a, std::span<const double> b);

[[nodiscard]] double largest_magnitude(std::span<const double> values);

/// The Euclidean norm, with no overflow or underflow on the way.
[[nodiscard]] double norm(std::span<const double> values);

/// y += factor * x. They must be equally long.
inline void add_scaled(std::span<double> y, double factor, std::span<const double> x) {
  for (Count i = 0; i < y.size(); ++i) y[i] += factor * x[i];
}

inline void scale(std::span<double> values, double factor) {
  for (double& value : values) value *= factor;
}

}  // namespace cubesvd
