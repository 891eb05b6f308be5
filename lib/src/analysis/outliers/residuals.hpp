#pragma once

#include <optional>

#include "cubesvd/tensor/sparse_tensor.hpp"

// Every vector and span here has one item for each entry of the tensor.
namespace cubesvd {

/// Each value less what was expected. For counts it is the deviance residual.
[[nodiscard]] std::vector<double> residuals_of(const SparseTensor& x,
                                               std::span<const double> expected, bool are_counts);

/// For each entry, a robust standard deviation of the residuals of comparable entries.
/// @param unit_mode a mode whose slices have units of their own.
/// @param expected if given, only entries with similar expected values are comparable.
[[nodiscard]] std::vector<double> residual_scales(const SparseTensor& x,
                                                  std::span<const double> residuals,
                                                  std::optional<Mode> unit_mode,
                                                  std::span<const double> expected = {});

/// Each entry's residual as predicted from the residuals of its neighbours.
struct Neighbours {
  std::vector<double> residual;
  /// The median absolute deviation of the neighbours' residuals.
  std::vector<double> spread;
};

/// Takes the neighbours along the mode in which the residuals are most autocorrelated, such as
/// time. All results are 0 if no mode has enough autocorrelation.
[[nodiscard]] Neighbours neighbour_corrections(const SparseTensor& x,
                                               std::span<const double> residuals,
                                               std::span<const double> scales);

}  // namespace cubesvd
