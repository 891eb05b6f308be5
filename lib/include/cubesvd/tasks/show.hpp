#pragma once

#include <algorithm>

#include "cubesvd/model/model.hpp"

namespace cubesvd {

struct ShowOptions {
  /// A page has room for more labels per component than a terminal.
  static constexpr Count kLabelsInPage = 10;

  /// How many components of each mode, and how many labels of each component.
  Count components = 10;
  Count labels = 5;
  /// The modes for a page to draw as lines, besides those that seem to be in order.
  std::vector<ModeRef> lines;
};

/// A model's leading components. It borrows the model.
struct Components {
  const Model& model;
  /// For each mode and each component that is listed, the labels that weigh most.
  std::vector<std::vector<Ranking>> top;
  /// For each mode, whether its labels are in an order along which a curve makes sense.
  std::vector<bool> is_ordered;
  /// Like `top`, the labels that set each component of a Poisson model apart. A list is empty if it
  /// would say little that `top` does not.
  std::vector<std::vector<Ranking>> distinctive;

  /// The most components that any mode lists.
  [[nodiscard]] Count listed() const {
    return std::ranges::max(top, {}, &std::vector<Ranking>::size).size();
  }
};

[[nodiscard]] Components show(const Model& model, const ShowOptions& options = {});
void show(const Model&& temporary, const ShowOptions& options = {}) = delete;

}  // namespace cubesvd
