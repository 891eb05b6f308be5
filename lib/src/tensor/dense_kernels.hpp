#pragma once

#include "cubesvd/base/context.hpp"
#include "cubesvd/tensor/kernels.hpp"

namespace cubesvd {

/// The modes in ascending order of rank / size. Projecting the mode that shrinks most first keeps
/// every later product small.
[[nodiscard]] std::vector<Mode> by_shrinkage(const Shape& shape, const Shape& ranks);

/// X ×ₘ Uₘᵀ along every mode but `kept`. Pass `x.order()` as `kept` to project all modes.
[[nodiscard]] DenseTensor project_except(const DenseTensor& x, Mode kept,
                                         std::span<const Matrix> factors, const Context& context);

[[nodiscard]] std::unique_ptr<CpKernel> dense_cp_kernel(const DenseTensor& x,
                                                        const Context& context);
[[nodiscard]] std::unique_ptr<TuckerKernel> dense_tucker_kernel(const DenseTensor& x,
                                                                const Context& context);

}  // namespace cubesvd
