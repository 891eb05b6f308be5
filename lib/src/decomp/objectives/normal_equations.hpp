#pragma once

#include "cubesvd/linalg/blas.hpp"
#include "cubesvd/tensor/kernels.hpp"

// Fitting the rows of one factor, with all else fixed.
namespace cubesvd {

/// Coordinate descent for non-negative least squares.
/// It moves u = `row` towards the minimum of u A uᵀ - 2 u·b with u >= 0.
/// @param a symmetric, and at least as large as `row` is long.
void descend_nonnegative(MatrixView a, std::span<const double> b, std::span<double> row);

/// The least-squares problem that each row of one mode's factor solves on its slice's known cells.
struct RowProblem {
  Mode mode = 0;
  CellDesign design;
  /// What the values are divided by.
  double scale = 1;
  bool is_nonnegative = false;
  /// If given, a row u also costs (u - centre) penalty (u - centre)ᵀ.
  Matrix penalty;
  std::vector<double> centre;
  /// If set, the design vector ends with one more item: the part of the value that other terms,
  /// such as offsets, explain. The row is fitted to the value less that part.
  bool has_explained_part = false;
};

/// Fits the rows of `factor` from `first` on, and returns the squared error left in known cells.
double fit_observed_rows(const ObservedKernel& x, const RowProblem& problem, Matrix& factor,
                         Index first = 0);

}  // namespace cubesvd
