#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include "cubesvd/linalg/csr_matrix.hpp"

namespace cubesvd {

/// Asks the CPU to load the first few cache lines of `items`.
template <class T>
void prefetch_start(std::span<const T> items) {
  constexpr Count kItemsPerLine = 64 / sizeof(T);
  constexpr Count kLines = 6;
  const Count end = std::min(items.size(), kLines * kItemsPerLine);
  for (Count i = 0; i < end; i += kItemsPerLine) __builtin_prefetch(&items[i]);
}

/// A view of one row of a sparse matrix. Its indices ascend.
struct SparseRow {
  SparseRow() = default;
  SparseRow(std::span<const Index> columns, std::span<const double> entries)
      : indices(columns), values(entries) {}
  SparseRow(const CsrMatrix& matrix, Index row)
      : indices(matrix.indices(row)), values(matrix.values(row)) {}

  [[nodiscard]] Count size() const { return indices.size(); }
  [[nodiscard]] double sum() const { return std::reduce(values.begin(), values.end()); }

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

/// A sparse row that owns its entries.
struct OwnedRow {
  void append(Index index, double value) {
    indices.push_back(index);
    values.push_back(value);
  }

  std::vector<Index> indices;
  std::vector<double> values;
};

}  // namespace cubesvd
