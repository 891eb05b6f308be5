#pragma once

#include <span>
#include <vector>

#include "base/parallel.hpp"
#include "cubesvd/tensor/sparse_tensor.hpp"

namespace cubesvd {

/// @throws InvalidArgument unless each entry is a cell of `shape`, whose order is from 2 to 12.
void require_inside(const Shape& shape, const Entries& entries);

/// The positions of the entries, stably sorted by `modes`, most significant first.
[[nodiscard]] Buffer<Count> sort_entries(const Entries& entries, const Shape& shape,
                                         std::span<const Mode> modes);

/// Where each run of entries that agree in `modes` starts in `order`, and then `order.size()`.
[[nodiscard]] Buffer<Count> run_starts(const Entries& entries, std::span<const Count> order,
                                       std::span<const Mode> modes);

template <class T>
[[nodiscard]] Buffer<T> gather(std::span<const T> items, std::span<const Count> positions) {
  Buffer<T> gathered(positions.size());
  parallel_for(positions.size(), [&](Count i) { gathered[i] = items[positions[i]]; });
  return gathered;
}

/// The entries of a tensor, grouped into the fibers along one mode: the columns of its
/// unfolding that are not empty.
struct Fibers {
  [[nodiscard]] Count size() const { return starts.size() - 1; }
  [[nodiscard]] Count length(Count fiber) const { return starts[fiber + 1] - starts[fiber]; }
  /// The positions of a fiber's entries, by ascending index along the mode.
  [[nodiscard]] std::span<const Count> operator[](Count fiber) const {
    return std::span(order).subspan(starts[fiber], length(fiber));
  }

  Buffer<Count> order;
  Buffer<Count> starts;
};

/// The fibers along `mode`, sorted by `others`: every other mode, most significant first.
[[nodiscard]] Fibers find_fibers(const SparseTensor& x, Mode mode, std::span<const Mode> others);

}  // namespace cubesvd
