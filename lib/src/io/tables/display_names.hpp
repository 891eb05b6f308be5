#pragma once

#include "cubesvd/base/context.hpp"
#include "cubesvd/base/report.hpp"
#include "cubesvd/data/vocabulary.hpp"
#include "cubesvd/io/input_options.hpp"

namespace cubesvd {

/// The details of `labels`, with the display names in `file`.
/// @throws DataError if the file names none of the labels, or gives a label two names.
[[nodiscard]] Result<LabelDetails> read_display_names(const Vocabulary& labels,
                                                      const NamesFile& file,
                                                      const InputOptions& options,
                                                      const Context& context);

}  // namespace cubesvd
