#pragma once

#include <string>
#include <vector>

#include "reports/pages/svg.hpp"

namespace cubesvd {

struct Series {
  /// If it is empty, the legend leaves the series out.
  std::string name;
  std::vector<Point> points;
};

struct LineChart {
  std::string x_title;
  std::string y_title;
  std::vector<Series> series;
  /// If given, x is a position in this list, and ticks show these texts.
  std::vector<std::string> x_labels;
  bool y_from_zero = true;

  [[nodiscard]] std::string markup() const;
};

}  // namespace cubesvd
