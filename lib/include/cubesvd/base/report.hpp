#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "cubesvd/base/measures.hpp"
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

inline constexpr std::array<std::string_view, 4> kStopReasonNames{"direct", "tolerance", "exact",
                                                                  "iterations"};

/// How a rank did on held-out data. Less is better.
struct RankError {
  Index rank = 0;
  double error = 0;
  bool operator==(const RankError&) const = default;
};

/// How a call went.
struct Report {
  [[nodiscard]] bool converged() const { return stop_reason != StopReason::max_sweeps; }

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
  Measures measures;
  /// The ranks that were tried, if the rank was chosen on held-out data.
  std::vector<RankError> rank_curve;
};

template <class T>
struct Result {
  T value;
  Report report;
};

}  // namespace cubesvd
