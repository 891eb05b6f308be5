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

/// No tensor of this shape needs a higher rank, or none whose core is of a size to work with.
[[nodiscard]] Index most_rank(const Shape& shape, Form form);

/// One rank for each mode, which in a Tucker model is at most the mode's size.
[[nodiscard]] Shape capped_ranks(const Shape& shape, Form form, Index rank);

/// One size for each mode, from one for all or one each. `what` names a size, such as "rank".
/// @throws InvalidArgument if they are of another number, or one is 0.
[[nodiscard]] Shape for_each_mode(const Shape& shape, const std::vector<Index>& sizes,
                                  std::string_view what);

/// @throws InvalidArgument if the options contradict each other or the shape.
[[nodiscard]] RankPlan plan_ranks(const Shape& shape, const HosvdOptions& options);

}  // namespace cubesvd
