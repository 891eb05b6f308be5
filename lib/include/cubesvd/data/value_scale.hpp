#pragma once

#include <span>

#include "cubesvd/data/schema.hpp"
#include "cubesvd/data/vocabulary.hpp"

namespace cubesvd {

/// Converts between the user's units and the weighted, standardised values that a model is fitted
/// to. It borrows `modes`. The indices of each `cell` must be valid for those modes.
class ValueScale {
 public:
  ValueScale(std::optional<Weight> weight, const Vocabularies& modes);

  [[nodiscard]] bool is_identity() const { return !weight_ && !standardized_; }
  [[nodiscard]] std::optional<Mode> standardized_mode() const { return standardized_; }

  /// To convert from the user's units to the model's, call `weigh` and then `standardize`.
  [[nodiscard]] double weigh(std::span<const Index> cell, double value) const;
  [[nodiscard]] double standardize(std::span<const Index> cell, double weighted) const;

  /// Undoes `standardize` and `weigh`. A binary weight cannot be undone, so a result of 1 stands
  /// for any amount. An idf of 0 erases the value, so the result is then NaN.
  [[nodiscard]] double to_user_units(std::span<const Index> cell, double value) const;

 private:
  [[nodiscard]] double idf(std::span<const Index> cell) const;

  std::optional<Weight> weight_;
  const Vocabularies& modes_;
  std::optional<Mode> terms_;
  std::optional<Mode> standardized_;
};

}  // namespace cubesvd
