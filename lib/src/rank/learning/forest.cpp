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

// Candidates that go down a tree together, so that they share the loads of its numbers.
template <Count Width, Count Vectors>
using Block = std::array<Lanes<Width>, Vectors>;

// Writes the value of the leaf that each candidate reaches from this node. It goes down both sides
// and then selects, which needs no branch and no lookup by index.
template <Count Node, class Tree, Count Width, Count Vectors>
[[gnu::always_inline]] inline void find_leaves(const Tree& tree,
                                               const Block<Width, Vectors>* features,
                                               Block<Width, Vectors>& leaves) {
  if constexpr (Node >= Forest::kInnerNodes) {
    // Subtracting a vector of zeros copies the number into every lane.
    for (Lanes<Width>& lanes : leaves)
      lanes.values = tree.leaves[Node - Forest::kInnerNodes] - typename Lanes<Width>::Vector{};
  } else {
    Block<Width, Vectors> right{};
    find_leaves<2 * Node + 1>(tree, features, leaves);
    find_leaves<2 * Node + 2>(tree, features, right);
    // This must be a reference. With a copy, GCC 12 makes the loop seven times as slow.
    const auto& split = tree.splits[Node];
    for (Count v = 0; v < Vectors; ++v)
      leaves[v].values =
          features[split.feature][v].values >= split.threshold ? right[v].values : leaves[v].values;
  }
}

// Adds each tree's leaf to the margins of one block of candidates, which may be partly empty.
template <Count Width, Count Vectors, class Trees>
void add_leaves_of_block(const Trees& trees, const FeatureRows& candidates, Count first,
                         double* margins) {
  std::vector<Block<Width, Vectors>> features(candidates.width());
  for (Count i = 0; i < std::min(Width * Vectors, candidates.size() - first); ++i) {
    const std::span<const float> row = candidates.row(first + i);
    for (Count k = 0; k < row.size(); ++k) features[k][i / Width].values[i % Width] = row[k];
  }
  with_widest_simd([&, sums = margins + first] {
    for (const auto& tree : trees) {
      Block<Width, Vectors> leaves{};
      find_leaves<0>(tree, features.data(), leaves);
      for (Count v = 0; v < Vectors; ++v) {
        for (Count i = 0; i < Width; ++i) sums[v * Width + i] += leaves[v].values[i];
      }
    }
  });
}

template <Count Width, class Trees>
void add_leaves(const Trees& trees, const FeatureRows& candidates, std::vector<double>& margins) {
  // The last block writes past the last candidate.
  margins.resize(candidates.size() + Width);
  Count first = 0;
  for (; first + Width < candidates.size(); first += 2 * Width)
    add_leaves_of_block<Width, 2>(trees, candidates, first, margins.data());
  if (first < candidates.size())
    add_leaves_of_block<Width, 1>(trees, candidates, first, margins.data());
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
