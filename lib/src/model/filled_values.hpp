#pragma once

#include "cubesvd/model/model.hpp"

// What `reconstruct` and `recommend` share, so that a model which fills in cells gives one value
// for a cell whichever way it is asked. A label that is unknown or open counts as an average one.
namespace cubesvd {

/// The mean of a factor's rows.
[[nodiscard]] std::vector<double> average_row(const Matrix& factor);

/// For a ValueScale: `modes` with one more label each, whose idf, mean and deviation are the means
/// of the others'.
[[nodiscard]] Vocabularies with_average_scales(const Vocabularies& modes);

/// Keeps a value between the ends of the model's scale, if it has any. No rating is above five
/// stars.
[[nodiscard]] double keep_on_scale(const Model& model, double value);

/// The `count` labels with the highest values in the user's units, for a decomposition of partial
/// data.
/// @param is_left_out for each label of the ranked mode.
[[nodiscard]] Ranking rank_filled_values(const Model& model, const Query& query,
                                         const std::vector<bool>& is_left_out, Count count);

/// For each label of the ranked mode, whether the data had a value in its cell. None had, if a mode
/// is open.
[[nodiscard]] std::vector<bool> mark_known_cells(const Model& model, const Query& query);

}  // namespace cubesvd
