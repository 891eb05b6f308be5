#pragma once

#include "cubesvd/model/model.hpp"

namespace cubesvd {

/// Data to fold in, indexed by the model's modes after the new labels have been appended.
struct NewEntries {
  Vocabularies modes;
  /// The entries that the model can use, in their original units.
  Entries entries;
  Buffer<double> times;
  /// The rows that those entries were merged from, if they were kept. Their times are in
  /// `row_times`.
  Entries rows;
  Buffer<double> row_times;
  /// The numbers of incoming entries that cannot help to fit a factor row, because all of their
  /// labels are known, or because more than one is new.
  Count all_known = 0;
  Count several_new = 0;
};

/// Matches the modes and labels of `more` to the model's. A trained model uses every entry; a
/// decomposition uses those with exactly one new label. A label is added only if one of its entries
/// is used, so that the other labels can still be folded in later.
[[nodiscard]] Result<NewEntries> place_entries(const Model& model, const Dataset& more,
                                               const Context& context);

/// The slices of the new labels on the model's scale. It fits the new labels' idf, means and
/// deviations, and puts them in `placed.modes`.
/// @param is_weighted whether the model's weight was already applied when the entries were read.
[[nodiscard]] SparseTensor scaled_slices(const Model& model, NewEntries& placed, bool is_partial,
                                         bool is_weighted, const Context& context);

/// The rows of a trained model together with the new ones.
[[nodiscard]] TableRows merged_rows(const Model& model, const TableRows& old,
                                    const NewEntries& placed, const Context& context);

[[nodiscard]] SparseTensor merged_known_cells(const SparseTensor& old, const NewEntries& placed,
                                              const Context& context);

}  // namespace cubesvd
