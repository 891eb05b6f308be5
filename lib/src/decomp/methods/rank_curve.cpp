#include "decomp/methods/rank_curve.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace cubesvd {

RankCurve trace_ranks(Index least, Index most, const std::function<double(Index)>& error_at,
                      const std::function<bool(double error, double best)>& is_as_good) {
  constexpr std::array<Index, 13> kTried{0, 1, 2, 3, 4, 5, 6, 8, 11, 15, 20, 28, 40};
  constexpr std::ptrdiff_t kPatience = 2;
  RankCurve curve;
  for (Index rank : kTried) {
    if (rank < least) continue;
    rank = std::min(rank, most);
    // NaN would equal no error, not even itself. A fit that gives it counts as the worst.
    const double error = error_at(rank);
    curve.errors.push_back(
        {rank, std::isnan(error) ? std::numeric_limits<double>::infinity() : error});
    const double best = std::ranges::min(curve.errors, {}, &RankError::error).error;
    const auto chosen = std::ranges::find_if(curve.errors, [&](const RankError& one) {
      return one.error == best || is_as_good(one.error, best);
    });
    curve.chosen = *chosen;
    if (rank == most || curve.errors.end() - chosen > kPatience) break;
  }
  return curve;
}

}  // namespace cubesvd
