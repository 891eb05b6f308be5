#include "tensor/fiber_gram.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "cubesvd/base/checked.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "cubesvd/tensor/unfolding.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

// During construction every part has arrays as long as the mode, so a long mode gets fewer parts.
Count parts_for(Count entries, Index size) {
  return part_count(entries, std::max<Count>(size / 4, kUsualGrain / 2));
}

Count stored_length(const Runs& fibers, Count fiber) {
  return fibers.length(fiber) > 1 ? fibers.length(fiber) : 0;
}

// Cuts the fibers into ranges that store about equally many entries.
std::vector<Range> balanced_fiber_ranges(const Runs& fibers, Index size) {
  // The entries are counted in chunks of fibers, and the ranges end at the borders of chunks.
  constexpr Count kChunksPerThread = 64;
  const Count threads = part_count(fibers.order.size(), 1);
  const Count chunks = std::clamp<Count>(fibers.size(), 1, kChunksPerThread * threads);
  std::vector<Count> stored_before(chunks + 1, 0);
  parallel_for(
      chunks,
      [&](Count chunk) {
        const Range range = piece(fibers.size(), chunk, chunks);
        Count stored = 0;
        for (Count fiber = range.begin; fiber < range.end; ++fiber)
          stored += stored_length(fibers, fiber);
        stored_before[chunk + 1] = stored;
      },
      1 + chunks * kUsualGrain / (fibers.size() + 1));
  std::partial_sum(stored_before.begin(), stored_before.end(), stored_before.begin());
  std::vector<Range> ranges(parts_for(stored_before.back(), size), {0, fibers.size()});
  for (Count part = 1; part < ranges.size(); ++part) {
    const Count ideal_start = piece(stored_before.back(), part, ranges.size()).begin;
    const Count chunk =
        std::ranges::lower_bound(stored_before, ideal_start) - stored_before.begin();
    const Count first_fiber = piece(fibers.size(), chunk, chunks).begin;
    ranges[part - 1].end = first_fiber;
    ranges[part].begin = first_fiber;
  }
  return ranges;
}

}  // namespace

FiberGram::FiberGram(const SparseTensor& x, Mode mode) {
  const Index size = x.shape()[mode];
  const auto values = x.values();
  is_pattern_ = !values.empty() && values[0] != 0 && are_all_equal(values);
  const double largest = largest_magnitude(is_pattern_ ? values.first(1) : values);
  properties_ = {.size = size, .scale = largest > 0 ? largest : 1};
  properties_.trace =
      is_pattern_ ? static_cast<double>(x.size()) : std::pow(norm(values) / properties_.scale, 2);

  const Runs fibers = find_fibers(x, other_modes(x.order(), mode));
  const std::vector<Range> ranges = balanced_fiber_ranges(fibers, size);
  parts_.resize(ranges.size());
  std::vector<Buffer<double>> diagonals(parts_.size());
  for_each_part(parts_.size(), [&](Count i) {
    diagonals[i] = fill(parts_[i], x, mode, fibers, ranges[i]);
    assign_slots(parts_[i]);
  });
  diagonal_ = std::move(diagonals[0]);
  for_each_range(
      size,
      [&](Range range) {
        for (Count i = 1; i < parts_.size(); ++i)
          add_scaled(range.of(diagonal_), 1, range.of(diagonals[i]));
      },
      kUsualGrain / parts_.size());

  // Rough nanoseconds. `apply` takes 1 for each entry. `matrix` takes 30 for each entry, and 2 for
  // each pair of entries in a column.
  properties_.apply_cost = kRowCost * size;
  for (const Part& part : parts_) {
    for (const auto [length, columns] : part.columns.groups) {
      const auto entries = static_cast<double>(length * columns);
      properties_.apply_cost += entries;
      properties_.matrix_cost += entries * (30 + 2 * static_cast<double>(length));
    }
  }
}

Buffer<double> FiberGram::fill(Part& part, const SparseTensor& x, Mode mode, const Runs& fibers,
                               Range range) const {
  // A counting sort of the columns by length. `next[length]` first counts the columns of that
  // length, and then holds the position of the next such column in the block.
  std::vector<Count> next(2, 0);
  for (Count fiber = range.begin; fiber < range.end; ++fiber) {
    if (fibers.length(fiber) >= next.size()) next.resize(fibers.length(fiber) + 1, 0);
    ++next[fibers.length(fiber)];
  }
  ColumnBlock& block = part.columns;
  Count stored = 0;
  for (Count length = 2; length < next.size(); ++length) {
    const Count columns = next[length];
    if (columns > 0) block.groups.push_back({length, columns});
    next[length] = stored;
    stored += length * columns;
  }
  block.rows.reserve(stored + ColumnBlock::kLookAhead);
  block.rows.resize(stored);
  block.values.resize(is_pattern_ ? 0 : stored);

  // The entries are fetched first, in a loop without branches, so that the cache misses overlap.
  const auto entries = Range{fibers.starts[range.begin], fibers.starts[range.end]}.of(fibers.order);
  Buffer<Index> rows(entries.size());
  std::ranges::transform(entries, rows.begin(),
                         [indices = x.coordinates(mode)](Count entry) { return indices[entry]; });
  const auto value = [&](Count i) { return x.values()[entries[i]] / properties_.scale; };
  Buffer<double> diagonal(properties_.size, 0.0);
  for (Count fiber = range.begin, i = 0; fiber < range.end; ++fiber) {
    const Count length = fibers.length(fiber);
    if (length == 1) {
      diagonal[rows[i]] += is_pattern_ ? 1 : value(i) * value(i);
      ++i;
      continue;
    }
    Count place = next[length];
    next[length] += length;
    for (const Count end = i + length; i < end; ++i, ++place) {
      block.rows[place] = rows[i];
      if (!is_pattern_) block.values[place] = value(i);
    }
  }
  return diagonal;
}

void FiberGram::assign_slots(Part& part) const {
  // Tier t holds the rows with at least `kLeastUses[t + 1]` uses, and fewer than `kLeastUses[t]`.
  constexpr std::array<Index, kTiers + 1> kLeastUses{~Index{0}, 256, 32, 4, 1};
  Buffer<Index>& entries = part.columns.rows;
  Buffer<Index> uses(properties_.size, 0);
  // A count stops at the threshold of the top tier, so it cannot overflow.
  for (const Index row : entries) uses[row] += static_cast<Index>(uses[row] < kLeastUses[1]);
  // The loop below is branchless: it writes every row to the next slot, and advances only if the
  // row is in the tier. That takes one spare element.
  part.rows.resize(std::min<Count>(properties_.size, entries.size()) + 1);
  Index slots = 0;
  for (Count tier = 0; tier < kTiers; ++tier) {
    const Index least_uses = kLeastUses[tier + 1];
    const Index tier_width = kLeastUses[tier] - least_uses;
    for (Count number = 0; number < parts_.size(); ++number) {
      part.range_starts.push_back(slots);
      const Range range = piece(properties_.size, number, parts_.size());
      for (Count row = range.begin; row < range.end; ++row) {
        part.rows[slots] = static_cast<Index>(row);
        // The unsigned difference wraps below `least_uses`, so one comparison tests both bounds.
        const bool is_in_tier = uses[row] - least_uses < tier_width;
        slots += static_cast<Index>(is_in_tier);
      }
    }
  }
  part.range_starts.push_back(slots);
  part.rows.resize(slots);
  part.slots.resize(slots);
  Buffer<Index>& slot_of = uses;  // The counts are no longer needed, so reuse their memory.
  for (Index slot = 0; slot < slots; ++slot) slot_of[part.rows[slot]] = slot;
  for (Index& entry : entries) entry = slot_of[entry];
  entries.resize(entries.size() + ColumnBlock::kLookAhead, 0);
}

double FiberGram::memory(const SparseTensor& x) {
  const Index size = std::ranges::max(x.shape());
  return dense_bytes(x.size(), 3) + dense_bytes(size, 4 * parts_for(x.size(), size));
}

void FiberGram::apply(std::span<const double> x, std::span<double> y) {
  for_each_part(parts_.size(), [&](Count i) {
    const std::span slots(parts_[i].slots);
    const Index* rows = parts_[i].rows.data();
    for (Count slot = 0; slot < slots.size(); ++slot) slots[slot] = {x[rows[slot]], 0};
    parts_[i].columns.add_gram_product(slots);
  });
  // Each thread takes one range of rows, and collects that range's slots from every part and tier.
  const auto sum_up = [&](Count number) {
    const Range range = piece(y.size(), number, parts_.size());
    for (Count row = range.begin; row < range.end; ++row) y[row] = diagonal_[row] * x[row];
    for (const Part& part : parts_) {
      for (Count start = number; start + 1 < part.range_starts.size(); start += parts_.size()) {
        for (Count slot = part.range_starts[start], end = part.range_starts[start + 1]; slot < end;
             ++slot)
          y[part.rows[slot]] += part.slots[slot].y;
      }
    }
  };
  parallel_for(parts_.size(), sum_up, 1 + kUsualGrain / y.size());
}

Matrix FiberGram::matrix() const {
  // CXSparse copies its operands, so it gets the columns a batch at a time.
  const Count batch = std::max<Count>(Count{1} << 18U, Count{properties_.size} * properties_.size);
  Matrix result(properties_.size, properties_.size);
  Buffer<Count> offsets{0};
  Buffer<Index> rows;
  Buffer<double> values;
  const auto flush = [&] {
    const CsrMatrix columns(properties_.size, std::exchange(offsets, {0}), std::exchange(rows, {}),
                            std::exchange(values, {}));
    add_scaled(result.values(), 1, to_dense(multiply(transpose(columns), columns)).values());
  };
  for (const Part& part : parts_) {
    Count entry = 0;
    for (const auto [length, columns] : part.columns.groups) {
      for (Count i = 1; i <= length * columns; ++i, ++entry) {
        rows.push_back(part.rows[part.columns.rows[entry]]);
        values.push_back(is_pattern_ ? 1 : part.columns.values[entry]);
        const bool ends_column = i % length == 0;
        if (!ends_column) continue;
        offsets.push_back(rows.size());
        if (rows.size() >= batch) flush();
      }
    }
  }
  flush();
  for (Index row = 0; row < properties_.size; ++row) result(row, row) += diagonal_[row];
  return result;
}

}  // namespace cubesvd
