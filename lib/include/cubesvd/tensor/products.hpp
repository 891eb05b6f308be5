#pragma once

#include <span>

#include "cubesvd/linalg/blas.hpp"
#include "cubesvd/tensor/sparse_tensor.hpp"

// Each function throws InvalidArgument if the sizes do not agree, and LimitExceeded if its
// result is over the memory budget.
namespace cubesvd {

/// The Frobenius norm.
[[nodiscard]] double norm(const DenseTensor& x);
[[nodiscard]] double norm(const SparseTensor& x);

[[nodiscard]] double inner_product(const DenseTensor& x, const DenseTensor& y);
[[nodiscard]] double inner_product(const SparseTensor& x, const SparseTensor& y);

/// The mode product x ×ₙ m, which multiplies each fiber along `mode` by `m`.
[[nodiscard]] DenseTensor times_matrix(const DenseTensor& x, Mode mode, MatrixView m,
                                       const Context& context = {});
/// The sparse mode product. Empty fibers stay empty, and all other fibers become dense.
[[nodiscard]] SparseTensor times_matrix(const SparseTensor& x, Mode mode, const Matrix& m,
                                        const Context& context = {});

/// Replaces each fiber along `mode` by its dot product with `v`, which removes that mode.
/// It makes no BLAS call.
[[nodiscard]] DenseTensor times_vector(const DenseTensor& x, Mode mode, std::span<const double> v);
/// A sparse tensor has at least two modes, so a matrix keeps `mode`, with size 1.
[[nodiscard]] SparseTensor times_vector(const SparseTensor& x, Mode mode, std::span<const double> v,
                                        const Context& context = {});

}  // namespace cubesvd
