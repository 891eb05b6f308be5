#include "recommend/auto/forest.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "cubesvd/base/error.hpp"

namespace cubesvd {

Forest::Forest(const DenseTensor& trees) : trees_(trees.shape().at(0)) {
  const auto is_single = [](double value) {
    return std::abs(value) <= std::numeric_limits<float>::max();
  };
  if (trees.shape() != Shape{trees.shape()[0], kRowLength} ||
      !std::ranges::all_of(trees.values(), is_single)) {
    throw InvalidArgument("the ranker's trees are malformed");
  }
  for (auto row = trees.values(); Tree & tree : trees_) {
    for (Count node = 0; node < kInnerNodes; ++node) {
      if (row[node] < 0 || row[node] >= kFeatureCount)
        throw InvalidArgument("a tree uses an unknown feature");
      tree.splits[node] = {static_cast<Index>(row[node]),
                           static_cast<float>(row[kInnerNodes + node])};
    }
    for (Count leaf = 0; leaf <= kInnerNodes; ++leaf)
      tree.leaves[leaf] = static_cast<float>(row[2 * kInnerNodes + leaf]);
    row = row.subspan(kRowLength);
  }
}

std::vector<double> Forest::chances(std::span<const Candidate> candidates) const {
  std::vector<double> margins(candidates.size());
  std::ranges::transform(candidates, margins.begin(), starting_margin, &Candidate::features);
  // All candidates go down a level together, so that no step waits for the one before.
  std::vector<Index> nodes(candidates.size());
  for (const Tree& tree : trees_) {
    std::ranges::fill(nodes, 0);
    for (Count level = 0; level < kDepth; ++level) {
      for (Count i = 0; i < nodes.size(); ++i) {
        const Split split = tree.splits[nodes[i]];
        nodes[i] =
            2 * nodes[i] + 1 +
            static_cast<Index>(candidates[i].features.values[split.feature] >= split.threshold);
      }
    }
    for (Count i = 0; i < nodes.size(); ++i) margins[i] += tree.leaves[nodes[i] - kInnerNodes];
  }
  for (double& margin : margins) margin = 1 / (1 + std::exp(-margin));
  return margins;
}

float starting_margin(const Features& features) {
  return std::log(features[Feature::prior] / (1 - features[Feature::prior]));
}

}  // namespace cubesvd
