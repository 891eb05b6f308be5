#pragma once

#include <span>
#include <string>
#include <vector>

#include "cubesvd/base/types.hpp"

namespace cubesvd {

/// The positions of up to three labels that `typed` may be a slip for, the likeliest first.
[[nodiscard]] std::vector<Index> nearest_spellings(std::span<const std::string> labels,
                                                   std::string_view typed);

}  // namespace cubesvd
