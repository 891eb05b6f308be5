#include "tensor/entry_tree.hpp"

#include <algorithm>
#include <numeric>

#include "cubesvd/base/checked.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "tensor/entry_order.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

// Where each slice would start if the entries were sorted by `indices`.
std::vector<Count> slice_starts(std::span<const Index> indices, Index size) {
  std::vector<Count> starts(Count{size} + 1, 0);
  for (const Index index : indices) ++starts[Count{index} + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return starts;
}

// Moves each entry to the part that it would be in if the entries were sorted by `indices`. Within
// a part, the entries keep their order. `next_place` must come from `slice_starts`.
Buffer<Count> partition_by_slice(std::span<const Count> order, std::span<const Index> indices,
                                 std::vector<Count> next_place, Count parts) {
  std::vector<Count> part_starts(parts);
  for (Count part = 0; part < parts; ++part)
    part_starts[part] = piece(order.size(), part, parts).begin;
  std::vector<Count> next_in_part = part_starts;
  Buffer<Count> partitioned(order.size());
  for (const Count entry : order) {
    const Count sorted_place = next_place[indices[entry]]++;
    const Count part =
        std::ranges::upper_bound(part_starts, sorted_place) - part_starts.begin() - 1;
    const Count place = next_in_part[part]++;
    partitioned[place] = entry;
  }
  return partitioned;
}

}  // namespace

EntryTree::EntryTree(const SparseTensor& x, std::vector<Mode> modes, Mode target, Count parts)
    : x_(x),
      modes_(std::move(modes)),
      target_(target),
      is_constant_(are_all_equal(x.values())),
      first_rows_(parts, 0) {
  if (target > 0 || !std::ranges::is_sorted(modes_)) {
    Buffer<Count> order = sort_entries(x.entries(), x.shape(),
                                       std::span(modes_).first(modes_to_sort(modes_, x.order())));
    if (target > 0 && parts > 1) {
      const auto rows = x.coordinates(modes_[target]);
      order = partition_by_slice(order, rows, slice_starts(rows, x.shape()[modes_[target]]), parts);
    }
    for (const Mode mode : modes_)
      sorted_.coordinates.push_back(gather(x.coordinates(mode), order));
    if (!is_constant_) sorted_.values = gather(x.values(), order);
  }
  for_each_part(parts, [&](Count number) {
    const auto rows = indices(target).subspan(part(number).begin, part(number).size());
    if (!rows.empty()) first_rows_[number] = std::ranges::min(rows);
  });
}

double EntryTree::memory(const SparseTensor& x, Count count) {
  return static_cast<double>(count) * entries_memory(x.order(), x.size()) +
         dense_bytes(x.size(), 1);
}

void EntryTree::sum_rows(std::span<double> out,
                         const std::function<void(Range, Rows)>& add_part) const {
  constexpr Count kPadding = 16;  // Keeps the threads' borders off each other's cache lines.
  if (out.empty()) return;
  const Count width = out.size() / x_.shape()[modes_[target_]];
  parallel_for(out.size(), [data = out.data()](Count i) { data[i] = 0; });
  Matrix borders(parts(), width + kPadding);
  for_each_part(parts(), [&](Count number) {
    add_part(part(number), {out.data(), width, first_rows_[number], borders.row(number).data()});
  });
  for (Count number = 0; number < parts(); ++number)
    add_scaled(out.subspan(first_rows_[number] * width, width), 1, borders.row(number));
}

std::vector<Mode> modes_by_size(const Shape& shape) {
  std::vector<Mode> modes = all_modes(shape.size());
  const auto much_longer = [](Count outer, Count inner) { return outer > 4 * inner; };
  if (std::ranges::adjacent_find(shape, much_longer) != shape.end())
    std::ranges::stable_sort(modes, {}, [&](Mode mode) { return shape[mode]; });
  return modes;
}

std::vector<Mode> with_mode_at(std::vector<Mode> modes, Mode mode, Mode level) {
  std::erase(modes, mode);
  modes.insert(modes.begin() + static_cast<std::ptrdiff_t>(level), mode);
  return modes;
}

}  // namespace cubesvd
