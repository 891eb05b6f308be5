#pragma once

#include <span>

#include "cubesvd/linalg/matrix.hpp"
#include "cubesvd/tensor/dense_tensor.hpp"
#include "cubesvd/tensor/sparse_tensor.hpp"

// The definitions, written as plain loops, against which the tuned kernels are tested.
namespace cubesvd::test::naive {

Matrix multiply(const Matrix& a, const Matrix& b);
/// The columns are in the storage order of the other modes.
Matrix unfold(const DenseTensor& x, Mode mode);
DenseTensor times_matrix(const DenseTensor& x, Mode mode, const Matrix& m);
/// X ×₁ U₁ᵀ ×₂ U₂ᵀ …
DenseTensor project(DenseTensor x, std::span<const Matrix> factors);
/// 1 - ‖x - model‖ / ‖x‖
double fit(const DenseTensor& x, const DenseTensor& model);
Matrix mttkrp(const SparseTensor& x, Mode mode, const std::vector<Matrix>& factors);

}  // namespace cubesvd::test::naive
