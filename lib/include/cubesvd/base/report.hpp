#pragma once

#include <string>
#include <vector>

#include "cubesvd/base/types.hpp"

namespace cubesvd {

enum class StopReason {
  /// The method is not iterative.
  direct,
  tolerance,
  /// The fit is 1.
  exact,
  max_sweeps,
};

/// How a call went.
struct Report {
  [[nodiscard]] bool converged() const { return stop_reason != StopReason::max_sweeps; }

  StopReason stop_reason = StopReason::direct;
  /// Sweeps over the modes. HO-SVD makes one.
  int iterations = 0;
  /// The fit after each sweep of an iterative method.
  std::vector<double> fits;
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
