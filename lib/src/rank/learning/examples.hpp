#pragma once

#include <span>
#include <vector>

#include "cubesvd/base/types.hpp"

namespace cubesvd {

/// Candidate answers as the trees see them, in single precision, which is what XGBoost learns on.
struct FeatureRows {
  /// @param prior a rough chance that it is right, which the trees correct.
  void add(std::span<const float> features, float prior);
  [[nodiscard]] Count size() const { return margins.size(); }
  [[nodiscard]] Count width() const { return values.size() / size(); }
  [[nodiscard]] std::span<const float> row(Count i) const {
    return std::span(values).subspan(i * width(), width());
  }

  std::vector<float> values;
  /// The log-odds of each prior, which XGBoost calls the base margin.
  std::vector<float> margins;
};

/// Candidates of questions whose answers are known.
struct Examples {
  void append(const Examples& more) {
    rows.values.insert(rows.values.end(), more.rows.values.begin(), more.rows.values.end());
    rows.margins.insert(rows.margins.end(), more.rows.margins.begin(), more.rows.margins.end());
    labels.insert(labels.end(), more.labels.begin(), more.labels.end());
    weights.insert(weights.end(), more.weights.begin(), more.weights.end());
  }

  FeatureRows rows;
  /// 1 for a right answer, and 0 for a wrong one.
  std::vector<float> labels;
  std::vector<float> weights;
};

struct ExampleSets {
  Examples training;
  /// From other questions, to tell when more trees stop helping.
  Examples validation;
};

}  // namespace cubesvd
