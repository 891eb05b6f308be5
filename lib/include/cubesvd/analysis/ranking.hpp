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

/// For each label of a mode, whether it may be an answer. If it is empty, all may.
using Allowed = std::vector<bool>;

[[nodiscard]] inline bool is_allowed(const Allowed& allowed, Index index) {
  return allowed.empty() || allowed[index];
}

/// The `count` highest scores. Of equal ones the lower index wins.
[[nodiscard]] Ranking top_scores(std::span<const double> scores, Count count);

}  // namespace cubesvd
