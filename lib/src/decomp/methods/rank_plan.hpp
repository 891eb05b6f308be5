#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cubesvd/decomp/hosvd.hpp"

namespace cubesvd {

/// The user's rank options, checked and fitted to a shape.
struct RankPlan {
  /// The rank of each mode; with `energy`, the most that it may be.
  Shape ranks;
  std::optional<double> energy;
  /// Set when the user gave neither ranks nor an energy.
  std::optional<Index> default_cap;
  std::vector<std::string> notices;
};

/// The highest rank worth trying: at most what any tensor of this shape can need, at most 64, and
/// for a Tucker model low enough to keep the core small.
[[nodiscard]] Index most_rank(const Shape& shape, Form form);

/// One rank for each mode, which in a Tucker model is at most the mode's size.
[[nodiscard]] Shape capped_ranks(const Shape& shape, Form form, Index rank);

/// Expands `sizes`, which holds one size for all modes or one for each, to one for each. `what`
/// names a size in messages, such as "rank".
/// @throws InvalidArgument if `sizes` has another length, or holds a 0.
[[nodiscard]] Shape for_each_mode(const Shape& shape, const std::vector<Index>& sizes,
                                  std::string_view what);

/// @throws InvalidArgument if the options contradict each other or the shape.
[[nodiscard]] RankPlan plan_ranks(const Shape& shape, const HosvdOptions& options);

}  // namespace cubesvd
