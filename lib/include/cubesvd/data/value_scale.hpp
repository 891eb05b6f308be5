#pragma once

#include <span>

#include "cubesvd/data/schema.hpp"
#include "cubesvd/data/vocabulary.hpp"

namespace cubesvd {

/// Converts between the user's units and the weighted, standardised values that a model is fitted
/// to. It borrows `modes`, and each cell must be inside them.
class ValueScale {
 public:
  ValueScale(std::optional<Weight> weight, const Vocabularies& modes);

  [[nodiscard]] bool is_identity() const { return !weight_ && !standardized_; }
  [[nodiscard]] std::optional<Mode> standardized_mode() const { return standardized_; }

  /// The two steps from the user's units to the model's.
  [[nodiscard]] double weigh(std::span<const Index> cell, double value) const;
  [[nodiscard]] double standardize(std::span<const Index> cell, double weighted) const;

  /// Undoes both. A binary weight cannot be undone, so there 1 stands for any amount. Where the
  /// idf is 0, the model holds nothing of the value, which is then NaN.
  [[nodiscard]] double to_user_units(std::span<const Index> cell, double value) const;

 private:
  [[nodiscard]] double idf(std::span<const Index> cell) const;

  std::optional<Weight> weight_;
  const Vocabularies& modes_;
  std::optional<Mode> terms_;
  std::optional<Mode> standardized_;
};

}  // namespace cubesvd
