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

/// The error that a model of this rank makes on held-out data.
struct RankError {
  Index rank = 0;
  double error = 0;
  bool operator==(const RankError&) const = default;
};

/// The convergence, cost and notices of a call.
struct Report {
  [[nodiscard]] bool converged() const { return stop_reason != StopReason::max_sweeps; }

  /// Appends the notices of a step's Result to this report, and returns the step's value.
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
  /// The number of matrix-vector products with a Gram operator.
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
