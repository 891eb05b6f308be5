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

  std::vector<float> values;
  /// The log-odds of each prior.
  std::vector<float> margins;
};

/// Candidates of questions whose answers are known.
struct Examples {
  void add(std::span<const float> features, float prior, bool is_right, double weight) {
    rows.add(features, prior);
    labels.push_back(is_right ? 1 : 0);
    weights.push_back(static_cast<float>(weight));
  }

  FeatureRows rows;
  std::vector<float> labels;
  std::vector<float> weights;
};

struct ExampleSets {
  Examples training;
  /// From other questions, to tell when more trees stop helping.
  Examples validation;
};

}  // namespace cubesvd
