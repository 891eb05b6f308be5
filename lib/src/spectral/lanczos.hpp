#pragma once

#include <optional>

#include "spectral/deflated_gram.hpp"

namespace cubesvd {

struct LanczosRun {
  Count wanted = 1;
  /// How many Lanczos vectors are kept: more than `wanted`, and at most the operator's size.
  Count basis = 2;
  /// The rough size of the largest eigenvalue.
  double scale = 1;
  /// An optional Chebyshev filter. The run fails if a wanted eigenvalue lies below its cut.
  std::optional<Filter> filter;
  /// Solve to two digits only.
  bool is_rough = false;
};

/// One run of Spectra's implicitly restarted Lanczos from a new random start. What it returns
/// are true eigenpairs, but copies of a repeated value may be missing among them.
/// Returns nothing if Spectra fails, or if its answer is wrong.
[[nodiscard]] std::optional<Eigenpairs> lanczos(DeflatedGram& gram, const LanczosRun& run,
                                                Random& random);

}  // namespace cubesvd
