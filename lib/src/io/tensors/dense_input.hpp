#pragma once

#include "cubesvd/data/dataset.hpp"
#include "cubesvd/io/input_options.hpp"

namespace cubesvd {

/// Labels each mode of an array 1, 2, 3, …, and treats its NaN cells as `options` say.
/// @throws DataError, naming `source`, if it is not a tensor or a cell is not a finite number.
[[nodiscard]] Dataset label_array(DenseTensor array, const InputOptions& options,
                                  const std::string& source, const Context& context);

}  // namespace cubesvd
