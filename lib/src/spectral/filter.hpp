#pragma once

#include <optional>

#include "cubesvd/base/types.hpp"

namespace cubesvd {

/// The Chebyshev polynomial that stays within [-1, 1] from 0 to `cut`, and rises fastest above.
///
/// As a function of G it has the same eigenvectors, with the leading ones much further apart. So
/// Lanczos needs fewer steps, each of `degree` products. That pays on a long mode, where keeping a
/// vector orthogonal to the others costs more than a product.
struct Filter {
  double cut = 1;
  int degree = 1;

  /// The filter of the highest degree, up to `most_degree`, that leaves values just above the cut
  /// enough digits beside `largest`. Nothing if that degree is 1.
  [[nodiscard]] static std::optional<Filter> within_range(double cut, double largest,
                                                          int most_degree);

  /// For an eigenvalue from the cut up.
  [[nodiscard]] double operator()(double eigenvalue) const;
  /// For a value from 1 up.
  [[nodiscard]] double inverse(double value) const;
};

}  // namespace cubesvd
