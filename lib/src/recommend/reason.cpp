#include "cubesvd/recommend/reason.hpp"

#include <algorithm>

namespace cubesvd {

std::vector<Reason> main_reasons(std::vector<Reason> reasons, const std::vector<double>& weights) {
  constexpr Count kMostReasons = 3;
  constexpr double kLeastShareOfStrongest = 0.1;
  for (Count i = 0; i < reasons.size(); ++i) reasons[i].weight = weights[i];
  std::ranges::stable_sort(reasons, std::greater{}, &Reason::weight);
  const double bar = std::max(1e-6, kLeastShareOfStrongest * reasons[0].weight);
  std::erase_if(reasons, [&](const Reason& reason) { return reason.weight < bar; });
  reasons.resize(std::min(reasons.size(), kMostReasons));
  return reasons;
}

}  // namespace cubesvd
