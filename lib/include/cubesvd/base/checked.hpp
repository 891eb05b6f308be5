#pragma once

#include <span>
#include <string>
#include <utility>

#include "cubesvd/base/error.hpp"
#include "cubesvd/base/types.hpp"

namespace cubesvd {

/// @throws LimitExceeded if `value` does not fit in `To`.
template <class To, class From>
[[nodiscard]] To narrow(From value) {
  if (!std::in_range<To>(value)) {
    throw LimitExceeded("the size " + std::to_string(value) + " is too large to address");
  }
  return static_cast<To>(value);
}

/// @throws LimitExceeded if the product overflows.
[[nodiscard]] inline Count checked_product(Count a, Count b) {
  Count product = 0;
  if (__builtin_mul_overflow(a, b, &product)) {
    throw LimitExceeded("the size " + std::to_string(a) + " x " + std::to_string(b) +
                        " is too large to address");
  }
  return product;
}

/// The number of cells in an array of this shape.
/// @throws LimitExceeded if it overflows.
[[nodiscard]] inline Count cell_count(std::span<const Index> shape) {
  Count cells = 1;
  for (const Index size : shape) cells = checked_product(cells, size);
  return cells;
}

/// The bytes in a dense array of this shape. It is a double, so that estimates cannot overflow.
[[nodiscard]] inline double dense_bytes(std::span<const Index> shape) {
  double bytes = sizeof(double);
  for (const Index size : shape) bytes *= size;
  return bytes;
}

/// The bytes in a `rows` x `columns` array of doubles, for estimates.
[[nodiscard]] inline double dense_bytes(Count rows, Count columns) {
  return static_cast<double>(rows) * static_cast<double>(columns) * sizeof(double);
}

}  // namespace cubesvd
