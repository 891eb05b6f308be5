#pragma once

#include <span>
#include <vector>

#include "cubesvd/tensor/dense_tensor.hpp"
#include "recommend/auto/candidates.hpp"

namespace cubesvd {

/// Boosted trees that correct the prior. They are kept as plain numbers, so that a saved model
/// does not depend on XGBoost's version, and a query takes no lock.
///
/// Each tree is complete, and is one row of a matrix: the feature of each inner node, then the
/// threshold of each, then the leaves. Node i goes to 2i + 1 if its feature is below its
/// threshold, and else to 2i + 2.
class Forest {
 public:
  static constexpr Count kDepth = 6;
  static constexpr Count kInnerNodes = (Count{1} << kDepth) - 1;
  static constexpr Index kRowLength = 3 * kInnerNodes + 1;

  /// @throws InvalidArgument if the matrix is not of that form.
  explicit Forest(const DenseTensor& trees);

  /// For each candidate, the chance that the post has its tag.
  [[nodiscard]] std::vector<double> chances(std::span<const Candidate> candidates) const;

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

/// The prior's log-odds, to which the trees add.
[[nodiscard]] float starting_margin(const Features& features);

}  // namespace cubesvd
