#include "recommend/learning/forest.hpp"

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

// The leaf that each reaches from this node. Taking both sides needs no branch and no lookup.
template <Count Node, class Tree, class Block>
[[gnu::always_inline]] inline void reach(const Tree& tree, const Block* features, Block& leaves) {
  if constexpr (Node >= Forest::kInnerNodes) {
    leaves.values = tree.leaves[Node - Forest::kInnerNodes] - typename Block::Vector{};
  } else {
    Block right{};
    reach<2 * Node + 1>(tree, features, leaves);
    reach<2 * Node + 2>(tree, features, right);
    leaves.values = features[tree.splits[Node].feature].values >= tree.splits[Node].threshold
                        ? right.values
                        : leaves.values;
  }
}

template <Count Width, class Trees>
void add_leaves(const Trees& trees, const FeatureRows& candidates, std::vector<double>& margins) {
  if (candidates.size() == 0) return;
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
        reach<0>(tree, features.data(), leaves);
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
  const auto is_single = [](double value) {
    return std::abs(value) <= std::numeric_limits<float>::max();
  };
  if (trees.shape() != Shape{trees.shape()[0], kRowLength} ||
      !std::ranges::all_of(trees.values(), is_single)) {
    throw InvalidArgument("the ranker's trees are malformed");
  }
  for (auto row = trees.values(); Tree & tree : trees_) {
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

std::vector<double> Forest::chances(const FeatureRows& candidates) const {
  std::vector<double> margins(candidates.margins.begin(), candidates.margins.end());
  has_wide_simd() ? add_leaves<16>(trees_, candidates, margins)
                  : add_leaves<8>(trees_, candidates, margins);
  for (double& margin : margins) margin = 1 / (1 + std::exp(-margin));
  return margins;
}

std::vector<double> Forest::contributions(
    std::span<const float> features, std::span<const std::vector<Count>> groups,
    const std::function<float(std::span<float>)>& prior_of) const {
  FeatureRows variants;
  for (Count group = 0; group <= groups.size(); ++group) {
    std::vector changed(features.begin(), features.end());
    for (Count k = 0; group < groups.size() && k < groups[group].size(); ++k)
      changed[groups[group][k]] = 0;
    const float prior = prior_of(changed);
    variants.add(changed, prior);
  }
  std::vector<double> falls = chances(variants);
  for (double& chance : falls) chance = std::log(chance / (1 - chance));
  const double whole = falls.back();
  falls.pop_back();
  for (double& fall : falls) fall = whole - fall;
  return falls;
}

}  // namespace cubesvd
