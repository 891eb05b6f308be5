#pragma once

#include <string>
#include <vector>

namespace cubesvd {

struct Bar {
  std::string label;
  double value = 0;
};

/// One row per bar: its label, the bar from a common zero, and its value.
[[nodiscard]] std::string bar_chart(const std::vector<Bar>& bars, double width = 390);

}  // namespace cubesvd
