#pragma once

#include <array>
#include <string>
#include <string_view>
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
  /// A sweep lowered the fit, and was undone.
  stalled,
};

inline constexpr std::array<std::string_view, 5> kStopReasonNames{"direct", "tolerance", "exact",
                                                                  "iterations", "stalled"};

/// How a call went.
struct Report {
  [[nodiscard]] bool converged() const {
    return stop_reason != StopReason::max_sweeps && stop_reason != StopReason::stalled;
  }

  /// Adds the notices of a step, and returns its value.
  template <class Step>
  auto take(Step step) {
    notices.insert(notices.end(), step.report.notices.begin(), step.report.notices.end());
    return std::move(step.value);
  }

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
