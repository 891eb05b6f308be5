#include "rank/learning/forest.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/simd.hpp"
#include "cubesvd/base/error.hpp"

namespace cubesvd {

namespace {

// One number for each of several candidates, in a vector register.
template <Count Width>
struct Lanes {
  using Vector [[gnu::vector_size(Width * sizeof(float)), gnu::aligned(sizeof(float))]] = float;
  alignas(Width * sizeof(float)) Vector values;
};

// Writes the value of the leaf that each candidate reaches from this node. It goes down both sides
// and then selects, which needs no branch and no lookup by index.
template <Count Node, class Tree, class Block>
[[gnu::always_inline]] inline void find_leaves(const Tree& tree, const Block* features,
                                               Block& leaves) {
  if constexpr (Node >= Forest::kInnerNodes) {
    // Subtracting a vector of zeros copies the number into every lane.
    leaves.values = tree.leaves[Node - Forest::kInnerNodes] - typename Block::Vector{};
  } else {
    Block right{};
    find_leaves<2 * Node + 1>(tree, features, leaves);
    find_leaves<2 * Node + 2>(tree, features, right);
    const auto [feature, threshold] = tree.splits[Node];
    leaves.values = features[feature].values >= threshold ? right.values : leaves.values;
  }
}

// Adds each tree's leaf to the margins, for `Width` candidates at a time.
template <Count Width, class Trees>
void add_leaves(const Trees& trees, const FeatureRows& candidates, std::vector<double>& margins) {
  if (candidates.size() == 0) return;
  // The last block may be partly empty, and writes past the last candidate.
  margins.resize(candidates.size() + Width);
  std::vector<Lanes<Width>> features(candidates.width());
  for (Count first = 0; first < candidates.size(); first += Width) {
    for (Count i = 0; i < std::min(Width, candidates.size() - first); ++i) {
      for (Count k = 0; k < features.size(); ++k)
        features[k].values[i] = candidates.values[(first + i) * features.size() + k];
    }
    with_widest_simd([&, sums = &margins[first]] {
      for (const auto& tree : trees) {
        Lanes<Width> leaves{};
        find_leaves<0>(tree, features.data(), leaves);
        for (Count i = 0; i < Width; ++i) sums[i] += leaves.values[i];
      }
    });
  }
  margins.resize(candidates.size());
}

}  // namespace

void FeatureRows::add(std::span<const float> features, float prior) {
  values.insert(values.end(), features.begin(), features.end());
  margins.push_back(std::log(prior / (1 - prior)));
}

Forest::Forest(const DenseTensor& trees, Count features) : trees_(trees.shape().at(0)) {
  const auto fits_in_float = [](double value) {
    return std::abs(value) <= std::numeric_limits<float>::max();
  };
  if (trees.shape() != Shape{trees.shape()[0], kRowLength} ||
      !std::ranges::all_of(trees.values(), fits_in_float)) {
    throw InvalidArgument("the ranker's trees are malformed");
  }
  std::span<const double> row = trees.values();
  for (Tree& tree : trees_) {
    for (Count node = 0; node < kInnerNodes; ++node) {
      if (row[node] < 0 || row[node] >= static_cast<double>(features))
        throw InvalidArgument("a tree uses an unknown feature");
      tree.splits[node] = {static_cast<Index>(row[node]),
                           static_cast<float>(row[kInnerNodes + node])};
    }
    for (Count leaf = 0; leaf <= kInnerNodes; ++leaf)
      tree.leaves[leaf] = static_cast<float>(row[2 * kInnerNodes + leaf]);
    row = row.subspan(kRowLength);
  }
}

std::vector<double> Forest::log_odds(const FeatureRows& candidates) const {
  std::vector<double> margins(candidates.margins.begin(), candidates.margins.end());
  if (has_wide_simd()) {
    add_leaves<16>(trees_, candidates, margins);
  } else {
    add_leaves<8>(trees_, candidates, margins);
  }
  return margins;
}

std::vector<double> Forest::chances(const FeatureRows& candidates) const {
  std::vector<double> values = log_odds(candidates);
  for (double& value : values) value = 1 / (1 + std::exp(-value));
  return values;
}

}  // namespace cubesvd
