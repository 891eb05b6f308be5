#pragma once

#include "cubesvd/analysis/outliers.hpp"

namespace cubesvd {

/// Keeps a tensor's outliers from taking over the components of the windows that hold them.
class WindowOutliers {
 public:
  /// It borrows `x` and the context.
  WindowOutliers(const SparseTensor& x, bool is_partial, Mode over, std::uint64_t seed,
                 const Context& context)
      : x_(x), is_partial_(is_partial), over_(over), seed_(seed), context_(context) {}

  /// Returns `window`, which starts at index `first`, with the expected value in place of each
  /// outlier that holds a large share of its sum of squares. Returns nothing if there is no such
  /// outlier.
  [[nodiscard]] std::optional<SparseTensor> replace_outliers(const SparseTensor& window,
                                                             Index first);
  /// The outliers that were replaced so far, worst first.
  [[nodiscard]] std::vector<OutlyingCell> replaced() const;

 private:
  const SparseTensor& x_;
  bool is_partial_;
  Mode over_;
  std::uint64_t seed_;
  const Context& context_;
  /// The outliers of the whole tensor. Finding them is slow, so it is put off until a window has a
  /// dominant cell.
  std::optional<std::map<Shape, OutlyingCell>> suspects_;
  std::map<Shape, OutlyingCell> replaced_;
};

}  // namespace cubesvd
