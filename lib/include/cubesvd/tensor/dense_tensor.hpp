#pragma once

#include <span>

#include "cubesvd/base/buffer.hpp"
#include "cubesvd/base/types.hpp"

namespace cubesvd {

/// A dense array whose last index varies fastest, as in NumPy. Its order may be below 2, since
/// contractions give vectors and scalars.
class DenseTensor {
 public:
  /// All zeros.
  explicit DenseTensor(Shape shape = {});
  /// @throws InvalidArgument unless there is one value for each cell.
  DenseTensor(Shape shape, Buffer<double> values);

  [[nodiscard]] Mode order() const { return shape_.size(); }
  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] std::span<double> values() { return values_; }
  [[nodiscard]] std::span<const double> values() const { return values_; }

  /// @throws InvalidArgument if `cell` is outside the tensor.
  [[nodiscard]] double& at(std::span<const Index> cell) { return values_[offset(cell)]; }
  [[nodiscard]] double at(std::span<const Index> cell) const { return values_[offset(cell)]; }

  /// Hands over the values without a copy.
  [[nodiscard]] Buffer<double> release() && { return std::move(values_); }

  bool operator==(const DenseTensor&) const = default;

 private:
  [[nodiscard]] Count offset(std::span<const Index> cell) const;

  Shape shape_;
  Buffer<double> values_;
};

/// Advances `cell` in storage order. After the last cell it wraps to the first and returns false.
bool next_cell(std::span<Index> cell, const Shape& shape);

/// Mode m of the result is mode `modes[m]` of `x`.
/// @throws InvalidArgument unless `modes` names each mode once.
[[nodiscard]] DenseTensor permute_modes(const DenseTensor& x, std::span<const Mode> modes);

}  // namespace cubesvd
