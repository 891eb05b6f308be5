#pragma once

#include <optional>

namespace cubesvd {

/// When an iteration ends. Running out of sweeps is not an error: see `Report::stop_reason`.
struct Stopping {
  static constexpr int kDefaultSweeps = 500;

  /// Stop once a sweep raises the fit by less than this share of the fit, or of 1 - fit if that is
  /// less. So neither the tiny fits of sparse data nor nearly exact ones end early. If not given,
  /// it is 1e-4 for a million entries or more, and far less for small data, where sweeps are cheap.
  std::optional<double> tolerance;
  std::optional<int> max_sweeps;

  [[nodiscard]] int sweep_limit() const { return max_sweeps.value_or(kDefaultSweeps); }
};

}  // namespace cubesvd
