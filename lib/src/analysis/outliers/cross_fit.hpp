#pragma once

#include "cubesvd/decomp/decompose.hpp"

namespace cubesvd {

/// Five-fold cross-fitting: each model leaves out one fold, so every entry is predicted by a model
/// that never saw it. An outlier then cannot hide by getting a component of its own.
class CrossFit {
 public:
  /// @param x is borrowed. For any method but Poisson, a cell without an entry is unknown.
  /// @param trusted the values to fit in place of those of `x`, with NaN for one to leave out.
  /// @param options with a method, and ranks or a search for them.
  CrossFit(const SparseTensor& x, std::span<const double> trusted, DecomposeOptions options,
           const Context& context);

  [[nodiscard]] bool counts_events() const { return counts_events_; }

  [[nodiscard]] Shape ranks() const { return models_[0].core_shape(); }

  /// The out-of-fold prediction of each entry.
  /// @param judged a mode whose factor rows are clamped to about the range of the other rows, so
  /// that an outlying slice cannot hide in its own row either.
  [[nodiscard]] std::vector<double> expected(std::optional<Mode> judged = {}) const;
  /// For counts: the events expected in each whole slice of `judged`, with its rows clamped
  /// likewise.
  [[nodiscard]] std::vector<double> expected_totals(Mode judged) const;

 private:
  const SparseTensor& x_;
  bool counts_events_;
  /// The cross-validation fold of each entry.
  std::vector<std::uint8_t> folds_;
  std::vector<Decomposition> models_;
};

}  // namespace cubesvd
