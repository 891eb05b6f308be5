#pragma once

#include "cubesvd/decomp/decomposition.hpp"

namespace cubesvd {

/// The Tucker model of `core` and orthonormal `factors`, rotated by the HO-SVD of the core so that
/// the core is all-orthogonal and the components come in order of weight.
[[nodiscard]] Decomposition in_standard_form(DenseTensor core, std::vector<Matrix> factors,
                                             double norm, double fit, const Context& context);

}  // namespace cubesvd
