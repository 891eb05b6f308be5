#pragma once

#include <optional>
#include <span>
#include <vector>

#include "cubesvd/base/buffer.hpp"
#include "cubesvd/base/context.hpp"
#include "cubesvd/tensor/dense_tensor.hpp"

namespace cubesvd {

/// Cells and their values, in any order.
struct Entries {
  explicit Entries(Mode order = 0) : coordinates(order) {}

  /// @throws InvalidArgument unless `cell` has an index for each mode.
  void add(std::span<const Index> cell, double value);
  /// Writes the indices of an entry to `cell`, which must have room for them.
  void read_cell(Count entry, std::span<Index> cell) const {
    for (Mode mode = 0; mode < coordinates.size(); ++mode) cell[mode] = coordinates[mode][entry];
  }

  [[nodiscard]] Count size() const { return values.size(); }
  bool operator==(const Entries&) const = default;

  /// One array per mode.
  std::vector<Buffer<Index>> coordinates;
  Buffer<double> values;
};

/// A tensor in coordinate (COO) form. Its entries are distinct and sorted by mode 0, then mode 1
/// and so on, so equal tensors are stored alike however their entries arrived.
class SparseTensor {
 public:
  /// Repeated cells are summed.
  /// @throws InvalidArgument if the order is not from 2 to 12, or a cell is outside `shape`.
  /// @throws DataError if a value or a sum is not finite.
  SparseTensor(Shape shape, Entries entries, const Context& context = {});

  [[nodiscard]] Mode order() const { return shape_.size(); }
  [[nodiscard]] const Shape& shape() const { return shape_; }
  /// The number of stored entries.
  [[nodiscard]] Count size() const { return entries_.size(); }
  [[nodiscard]] const Entries& entries() const { return entries_; }
  [[nodiscard]] std::span<const Index> coordinates(Mode mode) const {
    return entries_.coordinates[mode];
  }
  [[nodiscard]] std::span<const double> values() const { return entries_.values; }

  /// Where among the entries this cell is stored, if it is. `cell` has an index for each mode.
  [[nodiscard]] std::optional<Count> find(std::span<const Index> cell) const;

  /// Hands over the entries without a copy.
  [[nodiscard]] Entries release() && { return std::move(entries_); }

  /// The same entries, each with the value 1.
  [[nodiscard]] SparseTensor pattern() &&;

  bool operator==(const SparseTensor&) const = default;

 private:
  Shape shape_;
  Entries entries_;
};

/// The items for which `keep` is set. `keep` must have a flag for each item.
template <class T>
[[nodiscard]] Buffer<T> select_items(std::span<const T> items, const std::vector<bool>& keep) {
  Buffer<T> kept;
  kept.reserve(items.size());
  for (Count i = 0; i < items.size(); ++i) {
    if (keep.at(i)) kept.push_back(items[i]);
  }
  return kept;
}

[[nodiscard]] Entries select_entries(const SparseTensor& x, const std::vector<bool>& keep);

/// The bytes that hold `count` entries of this order.
[[nodiscard]] double entries_memory(Mode order, Count count);
/// The most bytes in use while a SparseTensor is made from `count` entries.
[[nodiscard]] double sorting_memory(Mode order, Count count);

/// Mode m of the result is mode `modes[m]` of `x`.
[[nodiscard]] SparseTensor permute_modes(const SparseTensor& x, std::span<const Mode> modes,
                                         const Context& context = {});

/// A cell without an entry gets the value `absent`.
/// @throws LimitExceeded if the result is over the memory budget.
[[nodiscard]] DenseTensor to_dense(const SparseTensor& x, const Context& context = {},
                                   double absent = 0);
/// Keeps the cells whose value is not `absent`, which may be NaN.
[[nodiscard]] SparseTensor to_sparse(const DenseTensor& x, const Context& context = {},
                                     double absent = 0);

}  // namespace cubesvd
