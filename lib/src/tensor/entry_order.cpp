#include "tensor/entry_order.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <ranges>
#include <utility>

#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

// One stable counting pass over `bits` bits of the keys. `sorted` is work space.
void sort_by_digit(std::span<const Index> keys, unsigned shift, unsigned bits, Buffer<Count>& order,
                   Buffer<Count>& sorted) {
  const Count buckets = Count{1} << bits;
  const Count parts = part_count(order.size(), std::max<Count>(2 * buckets, 1U << 14U));
  const auto digit = [&](Count entry) { return (keys[entry] >> shift) & (buckets - 1); };

  Buffer<Count> next(parts * buckets, 0);
  for_each_part(parts, [&](Count part) {
    const Range range = piece(order.size(), part, parts);
    for (Count i = range.begin; i < range.end; ++i) ++next[part * buckets + digit(order[i])];
  });
  Count placed = 0;
  for (Count bucket = 0; bucket < buckets; ++bucket) {
    for (Count part = 0; part < parts; ++part) {
      placed += std::exchange(next[part * buckets + bucket], placed);
    }
  }
  for_each_part(parts, [&](Count part) {
    const Range range = piece(order.size(), part, parts);
    for (Count i = range.begin; i < range.end; ++i) {
      sorted[next[part * buckets + digit(order[i])]++] = order[i];
    }
  });
  order.swap(sorted);
}

}  // namespace

Buffer<Count> sort_entries(const Entries& entries, const Shape& shape,
                           std::span<const Mode> modes) {
  Buffer<Count> order(entries.size());
  parallel_for(order.size(), [&](Count i) { order[i] = i; });
  if (modes.empty() || order.empty()) return order;

  // More buckets than entries, or than the cache holds, would cost more than another pass.
  const auto widest = std::clamp(static_cast<unsigned>(std::bit_width(order.size())), 4U, 17U);
  Buffer<Count> spare(order.size());
  for (const Mode mode : std::views::reverse(modes)) {
    const auto width = static_cast<unsigned>(std::bit_width(shape[mode] - 1));
    const unsigned passes = (width + widest - 1) / widest;
    for (unsigned pass = 0; pass < passes; ++pass) {
      const unsigned bits = (width + passes - 1) / passes;
      sort_by_digit(entries.coordinates[mode], pass * bits, bits, order, spare);
    }
  }
  return order;
}

Buffer<Count> run_starts(const Entries& entries, std::span<const Count> order,
                         std::span<const Mode> modes) {
  const Count parts = part_count(order.size());
  Buffer<std::uint8_t> is_start(order.size(), 0);
  if (!order.empty()) is_start[0] = 1;
  std::vector<Count> firsts(parts + 1, 0);
  for_each_part(parts, [&](Count part) {
    const Range range = piece(order.size(), part, parts);
    for (const Mode mode : modes) {
      const std::span keys = entries.coordinates[mode];
      for (Count i = std::max<Count>(range.begin, 1); i < range.end; ++i) {
        is_start[i] |= static_cast<std::uint8_t>(keys[order[i]] != keys[order[i - 1]]);
      }
    }
    firsts[part + 1] =
        std::ranges::count(std::span(is_start).subspan(range.begin, range.size()), 1);
  });
  std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());

  Buffer<Count> starts(firsts.back() + 1);
  for_each_part(parts, [&](Count part) {
    // Writing first and advancing after avoids a branch that cannot be predicted.
    Count i = piece(order.size(), part, parts).begin;
    for (Count run = firsts[part]; run < firsts[part + 1]; run += is_start[i++]) starts[run] = i;
  });
  starts.back() = order.size();
  return starts;
}

Fibers find_fibers(const SparseTensor& x, Mode mode, std::span<const Mode> others) {
  // The entries are already sorted by modes 0, 1, …, so keys that end that way need no pass.
  const bool ends_sorted = std::ranges::equal(others.last(mode), all_modes(mode));
  const auto keys = ends_sorted ? others.first(others.size() - mode) : others;
  Fibers fibers{sort_entries(x.entries(), x.shape(), keys), {}};
  fibers.starts = run_starts(x.entries(), fibers.order, others);
  return fibers;
}

}  // namespace cubesvd
