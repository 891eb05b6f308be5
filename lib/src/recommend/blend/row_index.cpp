#include "recommend/blend/row_index.hpp"

#include "tensor/entry_order.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

CsrMatrix count_pairs(const SparseTensor& x, Mode mode, Mode other) {
  const Runs runs = sort_into_runs(x.entries(), x.shape(), std::array{mode, other}, 2);
  Buffer<Count> offsets(Count{x.shape()[mode]} + 1, 0);
  Buffer<Index> indices(runs.size());
  Buffer<double> counts(runs.size(), 0.0);
  for (Count run = 0; run < runs.size(); ++run) {
    ++offsets[x.coordinates(mode)[runs[run][0]] + 1];
    indices[run] = x.coordinates(other)[runs[run][0]];
    for (const Count entry : runs[run]) counts[run] += x.values()[entry];
  }
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  return {x.shape()[other], std::move(offsets), std::move(indices), std::move(counts)};
}

}  // namespace

RowIndex::RowIndex(const SparseTensor& x, std::optional<Mode> users, const Context& context)
    : shape_(x.shape()),
      total_(std::reduce(x.values().begin(), x.values().end())),
      totals_(order()),
      usage_(usage_of(x, users, context)),
      pairs_(order() * order()),
      fibers_(order()) {
  for (Mode mode = 0; mode < order(); ++mode) {
    for (const Mode other : other_modes(order(), mode))
      pairs_[mode * order() + other] = count_pairs(x, mode, other);
  }
  for_each_part(order(), [&](Mode mode) {
    totals_[mode].resize(shape_[mode]);
    std::vector<std::tuple<std::uint64_t, Index, float>> entries(x.size());
    Shape cell(order());
    for (Count entry = 0; entry < x.size(); ++entry) {
      x.entries().read_cell(entry, cell);
      totals_[mode][cell[mode]] += x.values()[entry];
      entries[entry] = {
          key_of(mode, cell), cell[mode],
          static_cast<float>(x.values()[entry] / total_ * static_cast<double>(x.size()))};
    }
    std::ranges::sort(entries);
    for (const auto& [key, label, value] : entries) {
      fibers_[mode].values.push_back(value);
      fibers_[mode].keys.push_back(key);
      fibers_[mode].labels.push_back(label);
    }
  });
}

// The fiber's number, if that fits in 64 bits. Else it wraps round, and odd factors lose no bits.
std::uint64_t RowIndex::key_of(Mode mode, std::span<const Index> cell) const {
  std::uint64_t key = 0;
  for (Mode other = 0; other < order(); ++other) {
    if (other != mode) key = key * (shape_[other] | 1U) + cell[other];
  }
  return key;
}

std::span<const Index> RowIndex::fiber(Mode mode, std::span<const Index> cell) const {
  const auto& [keys, labels, values] = fibers_[mode];
  const auto found = std::ranges::equal_range(keys, key_of(mode, cell));
  return std::span(labels).subspan(found.begin() - keys.begin(), found.size());
}

std::span<const float> RowIndex::fiber_values(Mode mode, std::span<const Index> cell) const {
  const auto labels = fiber(mode, cell);
  return std::span(fibers_[mode].values)
      .subspan(labels.data() - fibers_[mode].labels.data(), labels.size());
}

}  // namespace cubesvd
