#pragma once

#include <string>
#include <vector>

#include "cubesvd/base/types.hpp"

namespace cubesvd {

/// How a call went.
struct Report {
  bool converged = true;
  /// Sweeps over the modes. HO-SVD makes one.
  int iterations = 0;
  /// Products with a Gram operator.
  Count operator_calls = 0;
  double seconds = 0;
  /// What the user should be told: entries merged, a rank cut, a choice made for them.
  std::vector<std::string> notices;
};

template <class T>
struct Result {
  T value;
  Report report;
};

}  // namespace cubesvd
