#pragma once

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/value_scale.hpp"
#include "cubesvd/model/model.hpp"

namespace cubesvd {

/// @throws InvalidArgument if `data` was read in a way that no recommender can honour.
inline void require_taggings(const Dataset& data) {
  const bool is_standardized = ValueScale({}, data.modes()).standardized_mode().has_value();
  if (data.schema().missing != Missing::ignore && !is_standardized) return;
  throw InvalidArgument(
      std::string("training takes an absent row for one that did not happen, so it cannot take ") +
      (is_standardized ? "`standardize`" : "`missing=ignore`"));
}

}  // namespace cubesvd
