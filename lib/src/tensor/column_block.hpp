#pragma once

#include <span>
#include <vector>

#include "cubesvd/base/buffer.hpp"

namespace cubesvd {

/// Columns of an unfolding, laid out for the Gram product. They are grouped by length, so the
/// kernel reads no offsets and its branches are predictable.
struct ColumnBlock {
  /// The prefetch distance, in entries.
  static constexpr Count kLookAhead = 48;

  /// Consecutive columns that each have `length` entries.
  struct Group {
    Count length = 0;
    Count columns = 0;
  };

  /// A row's input and output share a cache line, so the read of one brings in the other.
  struct Slot {
    double x;
    double y;
  };

  /// y += Σ a (aᵀ x) over the columns a.
  void add_gram_product(std::span<Slot> slots) const;

  std::vector<Group> groups;
  /// The slot of each entry, column by column. `kLookAhead` zeros follow, so that prefetching can
  /// read past the last entry.
  Buffer<Index> rows;
  /// Empty when every value is 1.
  Buffer<double> values;
};

}  // namespace cubesvd
