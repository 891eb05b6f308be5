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

  /// The window from `first` on, with the expected value in place of each outlier that is a large
  /// part of it. Nothing if there is none.
  [[nodiscard]] std::optional<SparseTensor> tame(const SparseTensor& window, Index first);
  /// Those that were replaced so far, worst first.
  [[nodiscard]] std::vector<OutlyingCell> tamed() const;

 private:
  const SparseTensor& x_;
  bool is_partial_;
  Mode over_;
  std::uint64_t seed_;
  const Context& context_;
  /// The search is slow, so it waits for a window in which one cell is large.
  std::optional<std::map<Shape, OutlyingCell>> suspects_;
  std::map<Shape, OutlyingCell> tamed_;
};

}  // namespace cubesvd
