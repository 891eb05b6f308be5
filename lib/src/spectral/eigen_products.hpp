#pragma once

namespace cubesvd {

/// `eigen_products.cpp` implements the two BLAS routines that Eigen calls, and tracks the current
/// reorthogonalisation across calls. This resets that state. Call it whenever Spectra moves on to
/// another vector.
void forget_eigen_product();

}  // namespace cubesvd
