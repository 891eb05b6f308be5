#pragma once

#include "cubesvd/decomp/decompose.hpp"

namespace cubesvd {

/// Models that each leave out a fifth of the entries, so that every entry has one that never saw
/// it. An outlier then cannot explain itself with a component of its own.
class CrossFit {
 public:
  /// @param x is borrowed. For any method but Poisson's, only its entries are known.
  /// @param trusted the values to fit in place of those of `x`, with NaN for one to leave out.
  /// @param options with a method, and ranks or a search for them.
  CrossFit(const SparseTensor& x, std::span<const double> trusted, DecomposeOptions options,
           const Context& context);

  [[nodiscard]] bool counts_events() const { return counts_events_; }

  [[nodiscard]] Shape ranks() const { return models_[0].core_shape(); }

  /// For each entry.
  /// @param judged a mode whose labels may not load on a component far more than the other labels
  /// do. A whole slice then cannot explain itself either.
  [[nodiscard]] std::vector<double> expected(std::optional<Mode> judged = {}) const;
  /// For counts: the events expected in each whole slice of a mode that is judged so.
  [[nodiscard]] std::vector<double> expected_totals(Mode judged) const;

 private:
  const SparseTensor& x_;
  bool counts_events_;
  std::vector<std::uint8_t> folds_;
  std::vector<Decomposition> models_;
};

}  // namespace cubesvd
