#pragma once

#include <functional>

#include "cubesvd/base/report.hpp"

namespace cubesvd {

struct RankCurve {
  std::vector<RankError> errors;
  RankError chosen;
};

/// Tries rising ranks from `least` to `most`, and chooses the lowest whose error `is_as_good` as
/// the best. The search stops early once two further ranks have not changed the choice.
[[nodiscard]] RankCurve trace_ranks(
    Index least, Index most, const std::function<double(Index)>& error_at,
    const std::function<bool(double error, double best)>& is_as_good);

}  // namespace cubesvd
