#pragma once

#include "cubesvd/decomp/decomposition.hpp"
#include "cubesvd/tensor/kernels.hpp"

// Evaluates a model one cell at a time. A cell's design vector is its row of the design matrix for
// `mode`: its dot product with that mode's factor row is the model's value. Each result borrows the
// factors.
namespace cubesvd {

/// For the CP model with these weights.
[[nodiscard]] CellDesign cell_design(std::vector<double> weights, std::span<const Matrix> factors,
                                     Mode mode);
/// For the Tucker model with this core.
[[nodiscard]] CellDesign cell_design(const DenseTensor& core, std::span<const Matrix> factors,
                                     Mode mode);
[[nodiscard]] CellDesign cell_design(const Decomposition& model, Mode mode);

/// A map from an entry to `value_weight` times its value plus `model_weight` times the model's
/// value. So (0, 1) gives the prediction, and (1, -1) the residual.
/// @param design for the last mode.
[[nodiscard]] CellMap value_plus_model(double value_weight, double model_weight, CellDesign design,
                                       const Matrix& last_factor);

}  // namespace cubesvd
