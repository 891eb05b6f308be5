#pragma once

#include "cubesvd/base/report.hpp"
#include "cubesvd/io/input_options.hpp"

namespace cubesvd {

/// Treats missing values and repeated cells as the readers of files do.
/// @throws DataError if a value is not allowed.
[[nodiscard]] Result<Dataset> merge_coordinates(const Coordinates& given,
                                                const InputOptions& options, Repeats repeats,
                                                const Context& context);

}  // namespace cubesvd
