#pragma once

#include <span>
#include <vector>

#include "cubesvd/base/checked.hpp"
#include "cubesvd/base/types.hpp"
#include "cubesvd/linalg/matrix.hpp"
#include "cubesvd/tensor/dense_tensor.hpp"

// Checks and arithmetic on shapes. Each `require_` throws InvalidArgument.
namespace cubesvd {

void require_order(Mode order);
void require_mode(const Shape& shape, Mode mode);
/// `length` must be the size of `mode`.
void require_length(const Shape& shape, Mode mode, Count length);
void require_permutation(std::span<const Mode> modes, Mode order);

/// The column counts of `factors`, which must have one row per index of each mode.
[[nodiscard]] Shape factor_ranks(const Shape& shape, std::span<const Matrix> factors);

/// The column count that all `factors` must share. Their rows are checked as in `factor_ranks`.
[[nodiscard]] Count common_rank(const Shape& shape, std::span<const Matrix> factors);

/// For the arguments of CpKernel::mttkrp and TuckerKernel::product.
void require_mttkrp(const Shape& shape, Mode mode, std::span<const Matrix> factors, Count out_size);
void require_core(const Shape& shape, Mode mode, std::span<const Matrix> factors,
                  const Shape& core);

/// The number of cells. It is a double, because the count may overflow an integer.
[[nodiscard]] inline double cells_in(const Shape& shape) {
  return dense_bytes(shape) / sizeof(double);
}

/// Whether at least half of the cells have an entry, so that a 0 is a value like any other.
[[nodiscard]] inline bool is_mostly_filled(const Shape& shape, Count entries) {
  return 2 * static_cast<double>(entries) >= cells_in(shape);
}

/// How far apart neighbours along each mode lie in a dense tensor.
[[nodiscard]] std::vector<Count> strides_of(const Shape& shape);

[[nodiscard]] std::vector<Mode> all_modes(Mode order);
/// All modes but `mode`, in order.
[[nodiscard]] std::vector<Mode> other_modes(Mode order, Mode mode);
[[nodiscard]] std::vector<Mode> inverse_permutation(std::span<const Mode> modes);

/// `items[modes[0]]`, `items[modes[1]]`, and so on.
template <class T>
[[nodiscard]] std::vector<T> select(const std::vector<T>& items, std::span<const Mode> modes) {
  std::vector<T> selected;
  selected.reserve(modes.size());
  for (const Mode mode : modes) selected.push_back(items[mode]);
  return selected;
}

}  // namespace cubesvd
