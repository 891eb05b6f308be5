#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cubesvd/base/types.hpp"

namespace cubesvd {

/// The positions of up to three labels of which `typed` may be a misspelling, the likeliest first.
[[nodiscard]] std::vector<Index> nearest_spellings(std::span<const std::string> labels,
                                                   std::string_view typed);

/// The value of a numeric label, if its magnitude is below 2^53. From there on, different integers
/// round to the same double.
[[nodiscard]] std::optional<double> exact_number(std::string_view label);

}  // namespace cubesvd
