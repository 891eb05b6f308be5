#pragma once

#include "cubesvd/analysis/outliers.hpp"
#include "cubesvd/data/dataset.hpp"
#include "cubesvd/data/value_scale.hpp"

namespace cubesvd {

/// Converts the values of `data` back to the user's units. The result borrows `data`.
[[nodiscard]] inline ValueUnits value_units(const Dataset& data) {
  const ValueScale scale(data.schema().weight, data.modes());
  return {scale.standardized_mode(), [scale](std::span<const Index> cell, double value) {
            return scale.to_user_units(cell, value);
          }};
}

}  // namespace cubesvd
