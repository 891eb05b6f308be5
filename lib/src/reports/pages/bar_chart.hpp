#pragma once

#include <string>
#include <vector>

namespace cubesvd {

struct Bar {
  std::string label;
  double value = 0;
  /// The value as it is printed.
  std::string text;
};

/// One row per bar: its label, the bar from a common zero, and its value. It is HTML and not a
/// drawing, so that the browser wraps long labels.
[[nodiscard]] std::string bar_chart(const std::vector<Bar>& bars);

}  // namespace cubesvd
