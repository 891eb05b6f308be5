#pragma once

#include <span>
#include <vector>

#include "base/parallel.hpp"
#include "cubesvd/tensor/sparse_tensor.hpp"

namespace cubesvd {

/// @throws InvalidArgument unless each entry is a cell of `shape`, whose order is from 2 to 12.
void require_inside(const Shape& shape, const Entries& entries);

/// Reserves room for an estimated `count` entries, unless sorting that many would take over a
/// quarter of the memory budget.
void reserve_entries(Entries& entries, Count count, const Context& context);

/// @throws DataError unless each value is finite.
void require_finite(std::span<const double> values);

/// The positions of the entries, stably sorted by `modes`, most significant first.
[[nodiscard]] Buffer<Count> sort_entries(const Entries& entries, const Shape& shape,
                                         std::span<const Mode> modes);

template <class T>
[[nodiscard]] Buffer<T> gather(std::span<const T> items, std::span<const Count> positions) {
  Buffer<T> gathered(positions.size());
  parallel_for(positions.size(), [&](Count i) { gathered[i] = items[positions[i]]; });
  return gathered;
}

/// Entries grouped by their indices in some modes.
struct Runs {
  [[nodiscard]] Count size() const { return starts.size() - 1; }
  [[nodiscard]] Count length(Count run) const { return starts[run + 1] - starts[run]; }
  /// The positions of a run's entries, ascending.
  [[nodiscard]] std::span<const Count> operator[](Count run) const {
    return std::span(order).subspan(starts[run], length(run));
  }

  /// The positions of the entries, run by run.
  Buffer<Count> order;
  /// Where each run starts in `order`, followed by the number of entries.
  Buffer<Count> starts;
};

/// Sorts the entries, and groups those that agree in `modes`.
/// @param unsorted_modes how many of the leading `modes` need sorting. Entries that agree in these
/// modes
///        must already be sorted by the remaining ones.
[[nodiscard]] Runs sort_into_runs(const Entries& entries, const Shape& shape,
                                  std::span<const Mode> modes, Count unsorted_modes);

/// The `unsorted_modes` argument of `sort_into_runs` for the entries of a SparseTensor, which are
/// already sorted by modes 0, 1, …
[[nodiscard]] Count modes_to_sort(std::span<const Mode> modes, Mode order);

/// Sorts the coordinates into the order of a SparseTensor, and removes repeated cells from them.
/// The values are not touched: run i of the result holds the positions of the values of cell i.
[[nodiscard]] Runs sort_into_cells(Entries& entries, const Shape& shape);

/// `reduce(positions)` for each run.
template <class Reduce>
[[nodiscard]] auto reduce_runs(const Runs& runs, const Reduce& reduce) {
  Buffer<decltype(reduce(runs[0]))> reduced(runs.size());
  parallel_for(runs.size(), [&](Count run) { reduced[run] = reduce(runs[run]); });
  return reduced;
}

/// The sum of the values in each run.
/// @throws DataError if a sum is not finite.
[[nodiscard]] Buffer<double> sum_runs(const Runs& runs, Buffer<double> values);

/// The columns of an unfolding that are not empty, sorted by `others`: every mode but the
/// unfolded one, most significant first.
[[nodiscard]] Runs find_fibers(const SparseTensor& x, std::span<const Mode> others);

}  // namespace cubesvd
