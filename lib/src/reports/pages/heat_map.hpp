#pragma once

#include <string>

#include "cubesvd/linalg/matrix.hpp"

namespace cubesvd {

struct HeatMap {
  std::string x_title;
  std::string y_title;
  /// Rows and columns are numbered from 1.
  Matrix values;
  /// The magnitude that gets the full colour.
  double limit = 1;

  [[nodiscard]] std::string markup() const;
};

}  // namespace cubesvd
