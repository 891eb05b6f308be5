#include "cubesvd/tensor/sparse_tensor.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cubesvd/base/checked.hpp"
#include "tensor/entry_order.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

void require_finite(std::span<const double> values, const char* message) {
  if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) {
    throw DataError(message);
  }
}

bool is_sorted_and_distinct(const Entries& entries) {
  for (Count i = 1; i < entries.size(); ++i) {
    const auto differs = std::ranges::find_if(
        entries.coordinates, [i](const auto& indices) { return indices[i] != indices[i - 1]; });
    if (differs == entries.coordinates.end() || (*differs)[i] < (*differs)[i - 1]) return false;
  }
  return true;
}

// Sums each run in ascending order, so that the rounding does not depend on the order of the rows.
void sum_runs(Buffer<double>& values, std::span<const Count> starts) {
  for (Count run = 0; run + 1 < starts.size(); ++run) {
    const auto repeats = std::span(values).subspan(starts[run], starts[run + 1] - starts[run]);
    std::ranges::sort(repeats);
    values[run] = std::accumulate(repeats.begin(), repeats.end(), 0.0);
  }
  values.resize(starts.size() - 1);
  values.shrink_to_fit();
  require_finite(values,
                 "repeated entries add up to more than a double can hold; scale the values");
}

}  // namespace

void require_inside(const Shape& shape, const Entries& entries) {
  require_order(shape.size());
  if (entries.coordinates.size() != shape.size()) {
    throw InvalidArgument("the entries and the shape differ in their number of modes");
  }
  for (Mode mode = 0; mode < shape.size(); ++mode) {
    const auto& indices = entries.coordinates[mode];
    if (indices.size() != entries.size())
      throw InvalidArgument("each entry needs an index per mode");
    Index largest = 0;
    for (const Index index : indices) largest = std::max(largest, index);
    if (!indices.empty() && largest >= shape[mode]) {
      throw InvalidArgument("an entry lies outside the tensor's shape");
    }
  }
}

void Entries::add(std::span<const Index> cell, double value) {
  if (cell.size() != coordinates.size())
    throw InvalidArgument("each entry needs an index per mode");
  for (Mode mode = 0; mode < cell.size(); ++mode) coordinates[mode].push_back(cell[mode]);
  values.push_back(value);
}

SparseTensor::SparseTensor(Shape shape, Entries entries, const Context& context)
    : shape_(std::move(shape)), entries_(std::move(entries)) {
  require_inside(shape_, entries_);
  require_finite(entries_.values, "a tensor's values must be finite");
  context.require_memory(sorting_memory(order(), size()), "sorting the entries");
  if (is_sorted_and_distinct(entries_)) return;
  const ThreadScope threads(context);

  const std::vector<Mode> modes = all_modes(order());
  auto [sorted, starts] = sort_into_runs(entries_, shape_, modes, order());
  context.check_stop();
  entries_.values = gather<double>(entries_.values, sorted);
  if (const Count distinct = starts.size() - 1; distinct < sorted.size()) {
    sum_runs(entries_.values, starts);
    for (Count run = 0; run < distinct; ++run) sorted[run] = sorted[starts[run]];
    sorted.resize(distinct);
  }
  for (auto& indices : entries_.coordinates) indices = gather<Index>(indices, sorted);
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
