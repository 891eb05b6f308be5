#include "recommend/blend/row_index.hpp"

#include "cubesvd/data/roles.hpp"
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

// The fiber's number, if that fits in 64 bits. Else it wraps round, and odd factors lose no bits.
std::uint64_t fiber_key(const Shape& shape, Mode mode, std::span<const Index> cell) {
  std::uint64_t key = 0;
  for (Mode other = 0; other < shape.size(); ++other) {
    if (other != mode) key = key * (shape[other] | 1U) + cell[other];
  }
  return key;
}

// Changed fibers are numbered in this shape, which leaves room for any new label.
const Shape kWidestShape(3, ~Index{0});

}  // namespace

struct RowIndex::Base {
  // The entries by their fibers along one mode, with their values in units of the mean.
  struct Fibers {
    std::vector<std::uint64_t> keys;
    std::vector<Index> labels;
    std::vector<float> values;
  };

  Shape shape;
  std::vector<Usage> usage;
  std::vector<std::vector<double>> totals{shape.size()};
  std::vector<CsrMatrix> pairs{shape.size() * shape.size()};
  std::vector<Fibers> fibers{shape.size()};
};

RowIndex::RowIndex(const SparseTensor& x, std::optional<Mode> users, const Context& context)
    : shape_(x.shape()),
      total_(std::reduce(x.values().begin(), x.values().end())),
      unit_(total_ / static_cast<double>(x.size())),
      changed_fibers_(order()) {
  const auto base = std::make_shared<Base>(Base{shape_, usage_of(x, users, context)});
  for (Mode mode = 0; mode < order(); ++mode) {
    for (const Mode other : other_modes(order(), mode))
      base->pairs[mode * order() + other] = count_pairs(x, mode, other);
  }
  for_each_part(order(), [&](Mode mode) {
    base->totals[mode].resize(shape_[mode]);
    std::vector<std::tuple<std::uint64_t, Index, float>> entries(x.size());
    Shape cell(order());
    for (Count entry = 0; entry < x.size(); ++entry) {
      x.entries().read_cell(entry, cell);
      base->totals[mode][cell[mode]] += x.values()[entry];
      entries[entry] = {
          fiber_key(shape_, mode, cell), cell[mode],
          static_cast<float>(x.values()[entry] / total_ * static_cast<double>(x.size()))};
    }
    std::ranges::sort(entries);
    auto& [keys, labels, values] = base->fibers[mode];
    keys.resize(x.size());
    labels.resize(x.size());
    values.resize(x.size());
    for (Count i = 0; i < x.size(); ++i) std::tie(keys[i], labels[i], values[i]) = entries[i];
  });
  for (const std::vector<double>& totals : base->totals) totals_.emplace_back(totals);
  for (const Usage& usage : base->usage) witnesses_.emplace_back(usage.user_counts);
  for (const CsrMatrix& pairs : base->pairs) pairs_.emplace_back(pairs);
  base_ = base;
}

std::pair<std::span<const Index>, std::span<const float>> RowIndex::entries_along(
    Mode mode, std::span<const Index> cell) const {
  if (is_revised()) {
    if (const Fiber* changed = changed_fibers_[mode].find(fiber_key(kWidestShape, mode, cell)))
      return {changed->labels, changed->values};
    for (Mode other = 0; other < order(); ++other) {
      if (other != mode && cell[other] >= base_->shape[other]) return {};
    }
  }
  const auto& [keys, labels, values] = base_->fibers[mode];
  const auto found = std::ranges::equal_range(keys, fiber_key(base_->shape, mode, cell));
  const Count first = found.begin() - keys.begin();
  return {std::span(labels).subspan(first, found.size()),
          std::span(values).subspan(first, found.size())};
}

void RowIndex::apply(const Revision& revision) {
  shape_ = revision.shape;
  for (const TaggingChange& change : revision.changes) total_ += change.step;
  for (Mode mode = 0; mode < order(); ++mode) {
    std::map<std::array<Index, 3>, ListEdit> edits;
    for (auto [cell, step, time] : revision.changes) {
      const Index label = std::exchange(cell[mode], 0);
      if (step != 0) (step > 0 ? edits[cell].added : edits[cell].removed).push_back(label);
    }
    for (auto& [cell, edit] : edits) {
      Fiber changed{edit.applied(fiber(mode, cell), std::less{})};
      changed.values.assign(changed.labels.size(), 1);
      changed_fibers_[mode].set(fiber_key(kWidestShape, mode, cell), std::move(changed));
    }
    for (const Mode other : other_modes(order(), mode))
      pairs_[mode * order() + other].count(revision, mode, other);
    for (const auto& [label, step] : steps_by_label(revision, mode)) {
      totals_[mode].set(label, totals_[mode][label] + step);
      witnesses_[mode].set(label, mode == kUser
                                      ? totals_[mode][label]
                                      : static_cast<double>(pairs(mode, kUser)[label].size()));
    }
  }
}

}  // namespace cubesvd
