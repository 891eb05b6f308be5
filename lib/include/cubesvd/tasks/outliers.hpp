#pragma once

#include "cubesvd/analysis/outliers.hpp"
#include "cubesvd/data/dataset.hpp"

namespace cubesvd {

/// Outliers with the labels that their indices stand for, and their values in the user's units.
struct LabelledOutliers {
  Vocabularies modes;
  /// The standardised mode, if any. A slice's `unit` is a label of this mode.
  std::optional<Mode> unit_mode;
  Outliers outliers;
};

/// Several columns of values are standardised first, since each has a unit of its own.
[[nodiscard]] Result<LabelledOutliers> find_outliers(Dataset data,
                                                     const OutlierOptions& options = {},
                                                     const Context& context = {});

}  // namespace cubesvd
