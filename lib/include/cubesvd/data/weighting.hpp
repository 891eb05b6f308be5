#pragma once

#include "cubesvd/base/context.hpp"
#include "cubesvd/base/report.hpp"
#include "cubesvd/data/dataset.hpp"

namespace cubesvd {

enum class Weight {
  /// 1 for each value that is not 0.
  binary,
  /// ln(1 + |v|), with the sign of v.
  log,
  /// v ln(documents / documents with the term). The terms are the mode of words, or of tags, or
  /// else the last. A document is a combination of labels in the other modes.
  tfidf,
};

[[nodiscard]] Result<Dataset> weighted(const Dataset& data, Weight weight,
                                       const Context& context = {});

/// Gives each slice of `mode` the mean 0 and the variance 1. A constant slice becomes 0. Unless
/// `data` is partial its absent cells count too, so the result is dense.
/// @throws LimitExceeded if that is over the memory budget.
[[nodiscard]] Result<Dataset> standardized(const Dataset& data, Mode mode,
                                           const Context& context = {});

}  // namespace cubesvd
