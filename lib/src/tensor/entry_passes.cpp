#include <cmath>

#include "base/parallel.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "tensor/entry_order.hpp"
#include "tensor/shape.hpp"
#include "tensor/sparse_kernels.hpp"

namespace cubesvd {
namespace {

constexpr Count kEntriesPerPart = 4096;

template <class Visit>
void visit_part(const SparseTensor& x, Range range, const Visit& visit) {
  std::array<Index, kMaxOrder> cell{};
  for (Count entry = range.begin; entry < range.end; ++entry) {
    x.entries().read_cell(entry, cell);
    visit(entry, std::span(cell).first(x.order()));
  }
}

}  // namespace

SparseTensor map_entries(const SparseTensor& x, const CellMap& map, const Context& context) {
  const ThreadScope threads(context);
  Buffer<double> values(x.size());
  const Count parts = part_count(x.size(), kEntriesPerPart);
  for_each_part(parts, [&](Count part) {
    visit_part(x, piece(x.size(), part, parts),
               [&, own = map](Count entry, std::span<const Index> cell) {
                 values[entry] = own(cell, x.values()[entry]);
               });
  });
  if (parallel_all(values.size(), [&](Count entry) { return !std::isnan(values[entry]); })) {
    Entries all(x.order());
    for (Mode mode = 0; mode < x.order(); ++mode)
      parallel_append(all.coordinates[mode], x.coordinates(mode));
    all.values = std::move(values);
    return {x.shape(), std::move(all), context};
  }
  std::vector<bool> keep(x.size());
  std::transform(values.begin(), values.end(), keep.begin(),
                 [](double value) { return !std::isnan(value); });
  Entries entries = select_entries(x, keep);
  entries.values = select_items<double>(values, keep);
  return {x.shape(), std::move(entries), context};
}

std::vector<double> sum_entries(const SparseTensor& x, Count count, const CellSum& add,
                                const Context& context) {
  const ThreadScope threads(context);
  std::vector<std::vector<double>> sums(part_count(x.size(), std::max(kEntriesPerPart, count)));
  for_each_part(sums.size(), [&](Count part) {
    sums[part].assign(count, 0.0);
    visit_part(x, piece(x.size(), part, sums.size()),
               [&, own = add](Count entry, std::span<const Index> cell) {
                 own(cell, x.values()[entry], sums[part]);
               });
  });
  for (Count part = 1; part < sums.size(); ++part) add_scaled(sums[0], 1, sums[part]);
  return std::move(sums[0]);
}

Gaps find_gaps(const SparseTensor& x, Mode mode, const Context& context) {
  require_mode(x.shape(), mode);
  const ThreadScope threads(context);
  const Runs fibers = find_fibers(x, other_modes(x.order(), mode));
  const auto places = x.coordinates(mode);
  Gaps gaps{.entries = static_cast<double>(x.size())};
  for (Count number = 0; number < fibers.size(); ++number) {
    const auto fiber = fibers[number];
    double cells = 0;
    for (Count i = 1; i < fiber.size(); ++i) {
      const double length = places[fiber[i]] - places[fiber[i - 1]] - 1;
      cells += length;
      gaps.squares += length * length;
    }
    gaps.cells += cells;
    // If the entries were spread at random, a gap's length would be geometric with some mean g.
    // Its square would then have the mean g (1 + 2 g).
    if (cells > 0)
      gaps.squares_by_chance += cells * (1 + 2 * cells / static_cast<double>(fiber.size() - 1));
  }
  return gaps;
}

}  // namespace cubesvd
