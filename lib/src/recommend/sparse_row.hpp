#pragma once

#include <algorithm>
#include <numeric>
#include <optional>
#include <span>

#include "cubesvd/linalg/csr_matrix.hpp"

namespace cubesvd {

/// Starts to load the first few cache lines.
template <class T>
void prefetch_start(std::span<const T> items) {
  constexpr Count kPerLine = 64 / sizeof(T);
  for (Count i = 0; i < std::min(items.size(), 6 * kPerLine); i += kPerLine)
    __builtin_prefetch(&items[i]);
}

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
    prefetch_start(indices);
    prefetch_start(values);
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
