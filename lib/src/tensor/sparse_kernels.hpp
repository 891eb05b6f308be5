#pragma once

#include "cubesvd/tensor/kernels.hpp"
#include "cubesvd/tensor/sparse_tensor.hpp"
#include "cubesvd/tensor/tensor_operator.hpp"

namespace cubesvd {

/// X ×₁ U₁ᵀ ×₂ U₂ᵀ …, in one pass over the entries. No partial product is ever held whole.
[[nodiscard]] DenseTensor sparse_core(const SparseTensor& x, std::span<const Matrix> factors,
                                      const Context& context);

/// The bytes that `sparse_core` needs on the current threads, the core included.
[[nodiscard]] double sparse_core_memory(const SparseTensor& x, const Shape& ranks);

[[nodiscard]] std::vector<double> sum_entries(const SparseTensor& x, Count count,
                                              const CellSum& add, const Context& context);

[[nodiscard]] Gaps find_gaps(const SparseTensor& x, Mode mode, const Context& context);

/// Applies `map` to each entry, and drops the entries whose new value is NaN.
[[nodiscard]] SparseTensor map_entries(const SparseTensor& x, const CellMap& map,
                                       const Context& context);

[[nodiscard]] std::unique_ptr<CpKernel> sparse_cp_kernel(const SparseTensor& x,
                                                         const Context& context);
[[nodiscard]] std::unique_ptr<TuckerKernel> sparse_tucker_kernel(const SparseTensor& x,
                                                                 const Context& context);
[[nodiscard]] std::unique_ptr<ObservedKernel> sparse_observed_kernel(const SparseTensor& x,
                                                                     const Context& context);

}  // namespace cubesvd
