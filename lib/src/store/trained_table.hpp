#pragma once

#include "cubesvd/model/model.hpp"
#include "store/archive.hpp"
#include "store/manifest.hpp"

// The members of a model file that hold rows, and what was learned from them.
namespace cubesvd {

/// Adds the table's members to the archive, and returns their description for the manifest. The
/// archive borrows `table` until it is committed.
[[nodiscard]] Manifest write_trained_table(ArchiveWriter& archive, const TrainedTable& table);

/// @param model must be complete except for its engine.
[[nodiscard]] TrainedTable read_trained_table(ArchiveReader& archive, const Manifest& description,
                                              const Model& model, const Context& context);

void write_known_cells(ArchiveWriter& archive, const SparseTensor& cells);
[[nodiscard]] SparseTensor read_known_cells(ArchiveReader& archive, const Shape& shape,
                                            const Context& context);

}  // namespace cubesvd
