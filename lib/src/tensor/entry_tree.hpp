#pragma once

#include <vector>

#include "base/parallel.hpp"
#include "cubesvd/linalg/matrix.hpp"
#include "cubesvd/tensor/sparse_tensor.hpp"

namespace cubesvd {

/// A tensor's entries, split into equal parts for the threads. Each part is sorted by `modes`, so
/// it forms a tree of slices, then subslices, down to fibers. Level k of the tree is mode
/// `modes[k]`.
///
/// The parts cover consecutive ranges of the mode at level `target`, and neighbours share at most
/// the slice at their border. So threads can write rows of that mode without locks or private
/// copies of the output, however uneven the slices are.
class EntryTree {
 public:
  /// The tree borrows `x`, which must outlive it.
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

  /// The value of each entry. If all values are equal, `mask` is 0 and only the first is ever read.
  struct Values {
    double operator[](Count entry) const { return data[entry & mask]; }
    const double* data;
    Count mask;
  };
  [[nodiscard]] Values values() const {
    return {sorted_.values.empty() ? x_.values().data() : sorted_.values.data(),
            is_constant_ ? 0 : ~Count{0}};
  }

  /// The output rows of the target mode, as one part sees them. The part's first row may be shared
  /// with earlier parts, so it is redirected to the private row `border` and added in afterwards.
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
  /// The sorted entries, with their coordinates by level. Empty if `x` is already in this order.
  Entries sorted_;
  std::vector<Index> first_rows_;
};

/// The modes from the shortest to the longest. Sorting the entries again pays only when the sizes
/// differ a lot, so the order is kept unless some mode is over four times as long as the next.
[[nodiscard]] std::vector<Mode> modes_by_size(const Shape& shape);

/// `modes` with `mode` moved to `level`.
[[nodiscard]] std::vector<Mode> with_mode_at(std::vector<Mode> modes, Mode mode, Mode level);

/// Prefetches each 64-byte cache line of a factor row. A factor is far larger than the cache, and
/// its rows are read in random order.
inline void prefetch_row(const double* row, Count width) {
  for (Count i = 0; i < width; i += 64 / sizeof(double)) __builtin_prefetch(row + i);
}

}  // namespace cubesvd
