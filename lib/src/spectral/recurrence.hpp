#pragma once

#include "spectral/deflated_gram.hpp"

// What Lanczos's three-term recurrence tells of a spectrum without keeping a basis. From a random
// start it builds the polynomials that are orthonormal under the start's spectral weights, and
// each eigenvector has a weight of about 1 / n.
namespace cubesvd {

/// False only if no eigenvalue is above `threshold`, but for a chance of one in a million.
/// @param most_degree of a filter that may speed it up.
[[nodiscard]] bool may_exceed(DeflatedGram& gram, double threshold, int most_degree,
                              Random& random);

/// A filter that is likely to leave `wanted` eigenvalues above its cut, if there is a useful one.
[[nodiscard]] std::optional<Filter> filter_for(DeflatedGram& gram, Count wanted, int most_degree,
                                               Random& random);

}  // namespace cubesvd
