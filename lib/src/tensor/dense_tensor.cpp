#include "cubesvd/tensor/dense_tensor.hpp"

#include <algorithm>

#include "cubesvd/base/checked.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {

DenseTensor::DenseTensor(Shape shape)
    : shape_(std::move(shape)), values_(cell_count(shape_), 0.0) {}

DenseTensor::DenseTensor(Shape shape, Buffer<double> values)
    : shape_(std::move(shape)), values_(std::move(values)) {
  if (values_.size() != cell_count(shape_)) {
    throw InvalidArgument("a dense tensor needs one value for each cell");
  }
}

Count DenseTensor::offset(std::span<const Index> cell) const {
  // This checks that there is one index per mode, and that each is less than its mode's size.
  if (!std::ranges::equal(cell, shape_, std::less{})) {
    throw InvalidArgument("the cell is outside the tensor");
  }
  Count position = 0;
  for (Mode mode = 0; mode < order(); ++mode) position = position * shape_[mode] + cell[mode];
  return position;
}

bool next_cell(std::span<Index> cell, const Shape& shape) {
  for (Mode mode = cell.size(); mode-- > 0;) {
    if (++cell[mode] < shape[mode]) return true;
    cell[mode] = 0;
  }
  return false;
}

DenseTensor permute_modes(const DenseTensor& x, std::span<const Mode> modes) {
  require_permutation(modes, x.order());
  if (std::ranges::is_sorted(modes)) return x;
  Shape shape = select(x.shape(), modes);
  const std::vector<Count> strides = select(strides_of(x.shape()), modes);
  Buffer<double> values(x.values().size());
  // The result is written in storage order, one fiber of its last mode at a time.
  std::vector<Index> fiber(x.order() - 1, 0);
  for (auto out = values.begin(); out != values.end(); next_cell(fiber, shape)) {
    Count first = 0;
    for (Mode mode = 0; mode < fiber.size(); ++mode) first += fiber[mode] * strides[mode];
    for (Count i = 0; i < shape.back(); ++i) *out++ = x.values()[first + i * strides.back()];
  }
  return {std::move(shape), std::move(values)};
}

}  // namespace cubesvd
