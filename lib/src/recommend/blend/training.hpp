#pragma once

#include <string>

#include "cubesvd/base/types.hpp"

namespace cubesvd {

/// The part that holds the trees of a mode that was trained for.
[[nodiscard]] std::string trees_name(Mode mode);

}  // namespace cubesvd
