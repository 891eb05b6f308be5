#pragma once

#include "cubesvd/linalg/blas.hpp"
#include "cubesvd/tensor/kernels.hpp"

// Fitting the rows of one factor, with all else fixed.
namespace cubesvd {

/// Moves `row` towards the least u A uᵀ - 2 u·b with u >= 0, one coordinate at a time.
/// @param a symmetric, and at least as large as `row` is long.
void descend_nonnegative(MatrixView a, std::span<const double> b, std::span<double> row);

/// The weight with which an unknown cell is drawn towards 0, where a known one has the weight 1.
///
/// Without it, a model can gain a little on the known cells by growing without bound in the
/// others. So it sets in once the model is larger there, on average, than the data, and it vanishes
/// as `fit` nears 1.
/// @param model_squares ‖model‖² / ‖X‖², over all cells.
[[nodiscard]] double unknown_cell_weight(const TensorOperator& x, double fit, double model_squares);

struct RowProblem {
  Mode mode = 0;
  CellDesign design;
  /// What the values are divided by.
  double scale = 1;
  bool is_nonnegative = false;
  double unknown_weight = 0;
  /// Σ z zᵀ over the designs z of all cells in a slice. It is needed only with that weight.
  Matrix whole_gram;
};

/// Fits the rows of `factor` from `first` on, and returns the squared error left in known cells.
double fit_observed_rows(const ObservedKernel& x, const RowProblem& problem, Matrix& factor,
                         Index first = 0);

}  // namespace cubesvd
