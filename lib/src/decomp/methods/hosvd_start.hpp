#pragma once

#include "cubesvd/decomp/hosvd.hpp"

namespace cubesvd {

/// The factors of the HO-SVD, for an iteration to refine. Unknown cells count as 0.
[[nodiscard]] Result<std::vector<Matrix>> hosvd_start(const TensorOperator& x,
                                                      const HosvdOptions& options,
                                                      const Context& context);

}  // namespace cubesvd
