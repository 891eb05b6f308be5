#pragma once

#include "cubesvd/data/vocabulary.hpp"

namespace cubesvd {

/// Merges the spellings of each label, sorts the labels, and renumbers `indices` from spellings to
/// labels. A spelling that does not occur in `indices` is left out.
/// @param keeps_order leaves the labels in the order of their spellings instead.
[[nodiscard]] Vocabulary settle_labels(ModeSpec spec, const LabelTable& spellings,
                                       std::span<Index> indices, bool keeps_order);

}  // namespace cubesvd
