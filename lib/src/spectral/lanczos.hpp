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
  /// If it turns out to cut off a wanted value, the run fails.
  std::optional<Filter> filter;
  /// Two digits will do.
  bool is_rough = false;
};

/// One run of Spectra's implicitly restarted Lanczos from a new random start. What it returns
/// are true eigenpairs, but copies of a repeated value may be missing among them.
/// Returns nothing if Spectra fails, or if its answer is wrong.
[[nodiscard]] std::optional<Eigenpairs> lanczos(DeflatedGram& gram, const LanczosRun& run,
                                                Random& random);

}  // namespace cubesvd
