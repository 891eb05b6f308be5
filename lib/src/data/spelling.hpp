#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cubesvd/base/types.hpp"

namespace cubesvd {

/// The positions of up to three labels that `typed` may be a slip for, the likeliest first.
[[nodiscard]] std::vector<Index> nearest_spellings(std::span<const std::string> labels,
                                                   std::string_view typed);

/// The value of a label that is a number, unless it is so large that others round to the same.
[[nodiscard]] std::optional<double> exact_number(std::string_view label);

}  // namespace cubesvd
