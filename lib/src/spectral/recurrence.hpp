#pragma once

#include "spectral/deflated_gram.hpp"

// Estimates of a spectrum from the Lanczos three-term recurrence, which needs no stored basis.
//
// The weight of an eigenvector is its squared component in the random start vector, about 1 / n.
// The recurrence builds the polynomials that are orthonormal under these weights.
namespace cubesvd {

/// Whether the deflated operator may have an eigenvalue above `threshold`. An answer of false is
/// wrong with a probability of one in a million.
/// @param most_degree the highest degree of a Chebyshev filter that may be used to speed this up.
[[nodiscard]] bool may_exceed(DeflatedGram& gram, double threshold, int most_degree,
                              Random& random);

/// A filter that is likely to leave `wanted` eigenvalues above its cut, if there is a useful one.
[[nodiscard]] std::optional<Filter> filter_for(DeflatedGram& gram, Count wanted, int most_degree,
                                               Random& random);

}  // namespace cubesvd
