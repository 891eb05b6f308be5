#include "cubesvd/tensor/sparse_tensor.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "cubesvd/base/checked.hpp"
#include "tensor/entry_order.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

bool is_sorted_and_distinct(const Entries& entries) {
  std::vector<const Index*> columns;
  columns.reserve(entries.coordinates.size());
  for (const Buffer<Index>& indices : entries.coordinates) columns.push_back(indices.data());
  if (entries.size() == 0) return true;
  return parallel_all(entries.size() - 1, [all = std::span(columns)](Count i) {
    // A branchless lexicographic comparison of cells i + 1 and i, from the last mode to the first.
    // Adding `is_greater` lets the later modes decide when the indices in this mode are equal.
    Index is_greater = 0;
    for (const Index* indices : std::views::reverse(all))
      is_greater = static_cast<Index>(Count{indices[i + 1]} + is_greater > indices[i]);
    return is_greater != 0;
  });
}

}  // namespace

void require_finite(std::span<const double> values) {
  if (!parallel_all(values.size(), [values](Count i) { return std::isfinite(values[i]); }))
    throw DataError("a tensor's values must be finite");
}

void require_inside(const Shape& shape, const Entries& entries) {
  require_order(shape.size());
  if (entries.coordinates.size() != shape.size()) {
    throw InvalidArgument("the entries and the shape differ in their number of modes");
  }
  for (Mode mode = 0; mode < shape.size(); ++mode) {
    const auto& indices = entries.coordinates[mode];
    if (indices.size() != entries.size())
      throw InvalidArgument("each entry needs an index per mode");
    for_each_range(indices.size(), [&](Range range) {
      Index largest = 0;
      for (const Index index : range.of(indices)) largest = std::max(largest, index);
      if (range.size() > 0 && largest >= shape[mode])
        throw InvalidArgument("an entry lies outside the tensor's shape");
    });
  }
}

void reserve_entries(Entries& entries, Count count, const Context& context) {
  if (count <= entries.values.capacity()) return;
  const double bytes = sorting_memory(entries.coordinates.size(), count);
  if (4 * bytes > static_cast<double>(context.memory_budget())) return;
  // Allow an eighth more than the estimate, and at least double, so that growth stays amortised.
  count = std::max(count + count / 8, 2 * entries.size());
  for (Buffer<Index>& indices : entries.coordinates) indices.reserve(count);
  entries.values.reserve(count);
}

void Entries::add(std::span<const Index> cell, double value) {
  if (cell.size() != coordinates.size())
    throw InvalidArgument("each entry needs an index per mode");
  for (Mode mode = 0; mode < cell.size(); ++mode) coordinates[mode].push_back(cell[mode]);
  values.push_back(value);
}

SparseTensor::SparseTensor(Shape shape, Entries entries, const Context& context)
    : shape_(std::move(shape)), entries_(std::move(entries)) {
  const ThreadScope threads(context);
  require_inside(shape_, entries_);
  require_finite(entries_.values);
  context.require_memory(sorting_memory(order(), size()), "sorting the entries");
  if (is_sorted_and_distinct(entries_)) return;
  const Runs cells = sort_into_cells(entries_, shape_);
  context.check_stop();
  entries_.values = sum_runs(cells, std::move(entries_.values));
}

std::optional<Count> SparseTensor::find(std::span<const Index> cell) const {
  // The entries that agree in the modes so far are sorted by the next one.
  Range matching{0, size()};
  for (Mode mode = 0; mode < order(); ++mode) {
    const auto found = std::ranges::equal_range(matching.of(coordinates(mode)), cell[mode]);
    if (found.empty()) return std::nullopt;
    const Count first = &found.front() - coordinates(mode).data();
    matching = {first, first + found.size()};
  }
  return matching.begin;
}

SparseTensor SparseTensor::pattern() && {
  std::ranges::fill(entries_.values, 1.0);
  return std::move(*this);
}

Entries select_entries(const SparseTensor& x, const std::vector<bool>& keep) {
  Entries kept(x.order());
  for (Mode mode = 0; mode < x.order(); ++mode)
    kept.coordinates[mode] = select_items(x.coordinates(mode), keep);
  kept.values = select_items(x.values(), keep);
  return kept;
}

double entries_memory(Mode order, Count count) {
  return static_cast<double>(count) * static_cast<double>(order * sizeof(Index) + sizeof(double));
}

double sorting_memory(Mode order, Count count) {
  return entries_memory(order, count) + dense_bytes(count, 3);
}

SparseTensor permute_modes(const SparseTensor& x, std::span<const Mode> modes,
                           const Context& context) {
  require_permutation(modes, x.order());
  Entries entries;
  entries.coordinates = select(x.entries().coordinates, modes);
  entries.values = x.entries().values;
  return {select(x.shape(), modes), std::move(entries), context};
}

DenseTensor to_dense(const SparseTensor& x, const Context& context, double absent) {
  context.require_memory(dense_bytes(x.shape()), "the dense tensor");
  DenseTensor dense(x.shape(), Buffer<double>(cell_count(x.shape()), absent));
  std::vector<Index> cell(x.order());
  for (Count entry = 0; entry < x.size(); ++entry) {
    for (Mode mode = 0; mode < x.order(); ++mode) cell[mode] = x.coordinates(mode)[entry];
    dense.at(cell) = x.values()[entry];
  }
  return dense;
}

SparseTensor to_sparse(const DenseTensor& x, const Context& context, double absent) {
  const auto is_entry = [&](double value) {
    return std::isnan(absent) ? !std::isnan(value) : value != absent;
  };
  const Count count = std::ranges::count_if(x.values(), is_entry);
  context.require_memory(sorting_memory(x.order(), count), "the sparse tensor");
  Entries entries(x.order());
  std::vector<Index> cell(x.order(), 0);
  for (const double value : x.values()) {
    if (is_entry(value)) entries.add(cell, value);
    next_cell(cell, x.shape());
  }
  return {x.shape(), std::move(entries), context};
}

}  // namespace cubesvd
