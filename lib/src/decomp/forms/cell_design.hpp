#pragma once

#include "cubesvd/decomp/decomposition.hpp"
#include "cubesvd/tensor/kernels.hpp"

// A model seen from one cell at a time. Each result borrows the factors.
namespace cubesvd {

/// For the CP model with these weights.
[[nodiscard]] CellDesign cell_design(std::vector<double> weights, std::span<const Matrix> factors,
                                     Mode mode);
/// For the Tucker model with this core.
[[nodiscard]] CellDesign cell_design(const DenseTensor& core, std::span<const Matrix> factors,
                                     Mode mode);
[[nodiscard]] CellDesign cell_design(const Decomposition& model, Mode mode);

/// Gives each entry `keep` times its value, plus `factor` times the model's.
/// @param design for the last mode.
[[nodiscard]] CellMap with_model(double keep, double factor, CellDesign design,
                                 const Matrix& last_factor);

}  // namespace cubesvd
