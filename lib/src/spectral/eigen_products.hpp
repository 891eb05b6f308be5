#pragma once

namespace cubesvd {

/// Eigen's two BLAS routines are answered by `eigen_products.cpp`, which follows each
/// reorthogonalisation. Call this whenever Spectra goes on to another vector.
void forget_eigen_product();

}  // namespace cubesvd
