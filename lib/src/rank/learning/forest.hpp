#pragma once

#include <array>
#include <span>
#include <vector>

#include "cubesvd/tensor/dense_tensor.hpp"
#include "rank/learning/examples.hpp"

namespace cubesvd {

/// Boosted trees that correct the prior. They are kept as plain numbers, so that a saved model
/// does not depend on XGBoost's version, and a query takes no lock.
///
/// Each tree is a complete binary tree, and is one row of a matrix: the feature of each inner node,
/// then the threshold of each, then the leaves. Node i goes to 2i + 1 if its feature is below its
/// threshold, and else to 2i + 2.
class Forest {
 public:
  static constexpr Count kDepth = 6;
  static constexpr Count kInnerNodes = (Count{1} << kDepth) - 1;
  static constexpr Index kRowLength = 3 * kInnerNodes + 1;

  Forest() = default;
  /// @throws InvalidArgument if the matrix is not of that form, for this many features.
  Forest(const DenseTensor& trees, Count features);

  [[nodiscard]] bool empty() const { return trees_.empty(); }

  /// For each candidate, the chance that it is right.
  [[nodiscard]] std::vector<double> chances(const FeatureRows& candidates) const;

  [[nodiscard]] std::vector<double> log_odds(const FeatureRows& candidates) const;

 private:
  struct Split {
    Index feature = 0;
    float threshold = 0;
  };
  struct Tree {
    std::array<Split, kInnerNodes> splits;
    std::array<float, kInnerNodes + 1> leaves;
  };

  std::vector<Tree> trees_;
};

}  // namespace cubesvd
