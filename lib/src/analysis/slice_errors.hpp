#pragma once

#include "cubesvd/decomp/decomposition.hpp"

namespace cubesvd {

/// For each mode, the squared error of the model in each slice, over `scale` squared.
[[nodiscard]] std::vector<std::vector<double>> slice_errors(const SparseTensor& x, bool is_partial,
                                                            const Decomposition& model,
                                                            double scale);

}  // namespace cubesvd
