#pragma once

#include <vector>

#include "base/parallel.hpp"
#include "cubesvd/linalg/matrix.hpp"
#include "cubesvd/tensor/sparse_tensor.hpp"

namespace cubesvd {

/// A tensor's entries, cut into equal parts. Each part is sorted by `modes`, so it forms a tree
/// of slices, then subslices, down to fibers.
///
/// The parts follow each other along the mode at level `target`, and share only the slice at
/// their border. So threads write rows of that mode without locks or copies, however uneven the
/// slices are.
class EntryTree {
 public:
  /// It borrows `x`.
  EntryTree(const SparseTensor& x, std::vector<Mode> modes, Mode target, Count parts);

  /// The bytes that `count` trees of `x` take, while they are built or after.
  [[nodiscard]] static double memory(const SparseTensor& x, Count count);

  [[nodiscard]] Mode order() const { return modes_.size(); }
  [[nodiscard]] const std::vector<Mode>& modes() const { return modes_; }
  [[nodiscard]] Mode target() const { return target_; }
  [[nodiscard]] Count size() const { return x_.size(); }
  [[nodiscard]] Count parts() const { return first_rows_.size(); }
  [[nodiscard]] Range part(Count number) const { return piece(size(), number, parts()); }
  [[nodiscard]] std::span<const Index> indices(Mode level) const {
    return sorted_.coordinates.empty() ? x_.coordinates(level) : sorted_.coordinates[level];
  }

  /// The value of each entry. Data whose values are all equal reads only the first.
  struct Values {
    double operator[](Count entry) const { return data[entry & mask]; }
    const double* data;
    Count mask;
  };
  [[nodiscard]] Values values() const {
    return {sorted_.values.empty() ? x_.values().data() : sorted_.values.data(),
            is_constant_ ? 0 : ~Count{0}};
  }

  /// Where one part adds to the rows of the target mode.
  struct Rows {
    double* operator[](Index row) const { return row == border_row ? border : all + row * width; }
    double* all;
    Count width;
    Index border_row;
    double* border;
  };
  /// Clears `out`, which has a row per index of the target mode, and lets each part add to it.
  void sum_rows(std::span<double> out, const std::function<void(Range, Rows)>& add_part) const;

 private:
  const SparseTensor& x_;
  std::vector<Mode> modes_;
  Mode target_;
  bool is_constant_;
  /// By level. It is empty if `x` is already in this order.
  Entries sorted_;
  std::vector<Index> first_rows_;
};

/// The modes from the shortest to the longest. Sorting the entries again pays only when the sizes
/// differ by a good deal, so otherwise they stay as they are.
[[nodiscard]] std::vector<Mode> modes_by_size(const Shape& shape);

/// `modes` with `mode` moved to `level`.
[[nodiscard]] std::vector<Mode> with_mode_at(std::vector<Mode> modes, Mode mode, Mode level);

/// Starts to load a factor row. A factor is far larger than the cache, and rows come in no order.
inline void prefetch_row(const double* row, Count width) {
  for (Count i = 0; i < width; i += 64 / sizeof(double)) __builtin_prefetch(row + i);
}

}  // namespace cubesvd
