#pragma once

#include "cubesvd/model/model.hpp"

// Computes a model's values in the user's units. In a mode of periods, any time selects the period
// that contains it.
namespace cubesvd {

enum class Units {
  /// With the weights and the standardising undone, as ValueScale does it.
  user,
  /// As the model was fitted.
  model,
};

struct Reconstruction {
  /// The modes that are taken whole. A single cell has none.
  Vocabularies modes;
  DenseTensor values;
};

/// Reconstructs a cell, a fiber, a slice or the whole tensor.
/// @param at nothing, or a label per mode. An empty label or ":" takes the mode whole.
/// @throws DataError, with the nearest spellings, if a label is unknown. As an exception, a
/// completion model fills in a single cell as `reconstruct_cells` does.
[[nodiscard]] Result<Reconstruction> reconstruct(const Model& model,
                                                 const std::vector<std::string>& at = {},
                                                 Units units = Units::user,
                                                 const Context& context = {});

struct CellValues {
  /// For each mode, the distinct labels as they were asked.
  Vocabularies asked;
  /// For each row, the positions of its labels in `asked`, and its value.
  Entries cells;
};

/// Fills in the value of each cell. An unknown or empty label gets the value of an average label,
/// which has the mean of its mode's factor rows.
/// @throws InvalidArgument unless the rows have as many modes as the model.
[[nodiscard]] Result<CellValues> reconstruct_cells(const Model& model, CellValues rows,
                                                   Units units = Units::user);

/// The same for each row of a table whose header names the modes.
[[nodiscard]] Result<CellValues> reconstruct_batch(const Model& model, const Input& input,
                                                   const InputOptions& reading = {},
                                                   Units units = Units::user,
                                                   const Context& context = {});

}  // namespace cubesvd
