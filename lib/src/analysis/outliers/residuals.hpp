#pragma once

#include <optional>

#include "cubesvd/tensor/sparse_tensor.hpp"

// Lists here have an item for each entry of a tensor.
namespace cubesvd {

/// Each value less what was expected. For counts it is the deviance residual.
[[nodiscard]] std::vector<double> residuals_of(const SparseTensor& x,
                                               std::span<const double> expected, bool are_counts);

/// The standard deviation of residuals like each one, with little regard to outliers.
/// @param unit_mode a mode whose slices have units of their own.
/// @param expected if given, the deviation may rise or fall with this.
[[nodiscard]] std::vector<double> usual_errors(const SparseTensor& x,
                                               std::span<const double> residuals,
                                               std::optional<Mode> unit_mode,
                                               std::span<const double> expected = {});

/// What the entries next to each one say of its residual.
struct Neighbours {
  std::vector<double> residual;
  /// How far they disagree.
  std::vector<double> spread;
};

/// Looks along the mode in which residuals run on most, such as time. All is 0 if there is none.
[[nodiscard]] Neighbours ask_neighbours(const SparseTensor& x, std::span<const double> residuals,
                                        std::span<const double> usual);

}  // namespace cubesvd
