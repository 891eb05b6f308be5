#include "decomp/rand_index.hpp"

#include <unordered_map>

namespace cubesvd {

double adjusted_rand_index(std::span<const Index> one, std::span<const Index> other) {
  // The number of pairs of items with equal keys. Each item pairs with those seen before it.
  const auto pairs_alike = [&](const auto& key) {
    std::unordered_map<Count, double> seen;
    double pairs = 0;
    for (Count i = 0; i < one.size(); ++i) {
      double& earlier = seen[key(i)];
      pairs += earlier;
      ++earlier;
    }
    return pairs;
  };
  const double in_one = pairs_alike([&](Count i) { return one[i]; });
  const double in_other = pairs_alike([&](Count i) { return other[i]; });
  const double in_both = pairs_alike([&](Count i) { return Count{one[i]} << 32U | other[i]; });
  if (in_both == in_one && in_both == in_other) return 1;
  const double all_pairs = pairs_alike([](Count) { return 0; });
  const double by_chance = in_one * in_other / all_pairs;
  return (in_both - by_chance) / ((in_one + in_other) / 2 - by_chance);
}

}  // namespace cubesvd
