#pragma once

#include "cubesvd/data/vocabulary.hpp"

namespace cubesvd {

/// Merges the spellings of each label, sorts the labels, and renumbers `indices` from spellings to
/// labels. A spelling that no index has is left out.
[[nodiscard]] Vocabulary settle_labels(ModeSpec spec, const LabelTable& spellings,
                                       std::span<Index> indices);

}  // namespace cubesvd
