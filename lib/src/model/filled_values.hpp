#pragma once

#include "cubesvd/model/model.hpp"

// Shared by `reconstruct` and `recommend`, so that a completion model gives the same value for a
// cell through both. An unknown or open label is treated as the average label.
namespace cubesvd {

/// The mean of a factor's rows.
[[nodiscard]] std::vector<double> average_row(const Matrix& factor);

/// For a ValueScale: `modes` with one more label each, whose idf, mean and deviation are the means
/// of the others'.
[[nodiscard]] Vocabularies with_average_scales(const Vocabularies& modes);

/// Clamps a value to the ends of the model's scale, if it has any, such as one and five stars.
[[nodiscard]] double keep_on_scale(const Model& model, double value);

/// The `count` labels with the highest values in the user's units, for a decomposition of partial
/// data.
/// @param is_left_out for each label of the ranked mode.
[[nodiscard]] Ranking rank_filled_values(const Model& model, const Query& query,
                                         const std::vector<bool>& is_left_out, Count count);

/// For each label of the ranked mode, whether the data had a value in its cell. All are false if
/// the query leaves a mode open.
[[nodiscard]] std::vector<bool> mark_known_cells(const Model& model, const Query& query);

}  // namespace cubesvd
