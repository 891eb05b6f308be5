#pragma once

#include <span>
#include <vector>

#include "cubesvd/base/buffer.hpp"

namespace cubesvd {

/// Columns of an unfolding, laid out for the Gram product. They are grouped by length, so the
/// kernel reads no offsets and its branches are predictable.
struct ColumnBlock {
  struct Group {
    Count length = 0;
    Count columns = 0;
  };

  /// y += Σ a (aᵀ x) over the columns a.
  void add_gram_product(std::span<const double> x, std::span<double> y) const;

  std::vector<Group> groups;
  Buffer<Index> rows;
  /// Empty when every value is 1.
  Buffer<double> values;
};

}  // namespace cubesvd
