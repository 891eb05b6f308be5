#pragma once

#include <span>
#include <vector>

#include "cubesvd/base/types.hpp"

namespace cubesvd {

struct Scored {
  Index index = 0;
  double score = 0;

  bool operator==(const Scored&) const = default;
};

/// Best first.
using Ranking = std::vector<Scored>;

/// The `count` highest scores. Of equal ones the lower index wins.
[[nodiscard]] Ranking top_scores(std::span<const double> scores, Count count);

}  // namespace cubesvd
