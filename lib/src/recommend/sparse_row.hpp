#pragma once

#include <algorithm>
#include <numeric>
#include <optional>
#include <span>

#include "cubesvd/linalg/csr_matrix.hpp"

namespace cubesvd {

/// A row of a CsrMatrix. It is empty for a user or an item that is not known.
struct SparseRow {
  SparseRow() = default;
  SparseRow(std::span<const Index> columns, std::span<const double> entries)
      : indices(columns), values(entries) {}
  SparseRow(const CsrMatrix& matrix, std::optional<Index> row) {
    if (!row) return;
    indices = matrix.indices(*row);
    values = matrix.values(*row);
  }

  [[nodiscard]] Count size() const { return indices.size(); }
  [[nodiscard]] double sum() const { return std::reduce(values.begin(), values.end()); }

  /// Starts to load the first of it.
  void prefetch() const {
    for (Count i = 0; i < std::min<Count>(size(), 128); i += 8) {
      __builtin_prefetch(&indices[i]);
      __builtin_prefetch(&values[i]);
    }
  }

  /// The position of `index` among `indices`, or else `size()`.
  [[nodiscard]] Count find(Index index) const {
    const auto found = std::ranges::lower_bound(indices, index);
    return found != indices.end() && *found == index ? found - indices.begin() : size();
  }
  /// 0 where there is no entry.
  [[nodiscard]] double at(Index index) const {
    const Count place = find(index);
    return place == size() ? 0 : values[place];
  }

  std::span<const Index> indices;
  std::span<const double> values;
};

}  // namespace cubesvd
