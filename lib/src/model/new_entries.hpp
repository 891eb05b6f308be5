#pragma once

#include "cubesvd/model/model.hpp"

namespace cubesvd {

/// Data to fold in, in the indices of the model once its modes have grown.
struct NewEntries {
  Vocabularies modes;
  /// Those that the model can use, in the units in which they came.
  Entries entries;
  Buffer<double> times;
  /// The rows that those entries were merged from, if they were kept. Their times are in
  /// `row_times`.
  Entries rows;
  Buffer<double> row_times;
  /// How many of all entries that came cannot fit a factor row: because each of their labels is
  /// known, or because more than one is new.
  Count all_known = 0;
  Count new_twice = 0;
};

/// Matches modes and labels. A trained model can use every entry, and a decomposition those that
/// are new in one mode. A label is added only with an entry that is used, so that one which is not
/// can still be folded in later.
[[nodiscard]] Result<NewEntries> place_entries(const Model& model, const Dataset& more,
                                               const Context& context);

/// The slices of the new labels on the model's scale. It fits the new labels' idf, means and
/// deviations, and puts them in `placed.modes`.
/// @param is_weighted whether the model's weight was applied when they were read.
[[nodiscard]] SparseTensor scaled_slices(const Model& model, NewEntries& placed, bool is_partial,
                                         bool is_weighted, const Context& context);

/// The rows of a trained model together with the new ones.
[[nodiscard]] TableRows merged_rows(const Model& model, const TableRows& old,
                                    const NewEntries& placed, const Context& context);

[[nodiscard]] SparseTensor merged_known_cells(const SparseTensor& old, const NewEntries& placed,
                                              const Context& context);

}  // namespace cubesvd
