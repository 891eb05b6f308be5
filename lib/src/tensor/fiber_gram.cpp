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

// Rows from the most to the least frequent, to the nearest power of two.
Buffer<Index> rows_by_frequency(std::span<const Index> indices, Index size) {
  Buffer<Count> counts(size, 0);
  for (const Index index : indices) ++counts[index];
  std::array<Count, 66> next{};
  for (const Count count : counts) ++next[std::countl_zero(count) + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  Buffer<Index> rows(size);
  for (Index row = 0; row < size; ++row) rows[next[std::countl_zero(counts[row])]++] = row;
  return rows;
}

// Every part clears and sums a vector of its own, which only enough entries can pay for.
Count parts_for(Count entries, Index size) {
  return part_count(entries, std::max<Count>(Count{2} * size, 1U << 14U));
}

Count stored_length(const Runs& fibers, Count fiber) {
  return fibers.length(fiber) > 1 ? fibers.length(fiber) : 0;
}

// Cuts the fibers into ranges that store about equally many entries.
std::vector<Range> share_out(const Runs& fibers, Index size) {
  Count total = 0;
  for (Count fiber = 0; fiber < fibers.size(); ++fiber) total += stored_length(fibers, fiber);
  std::vector<Range> ranges(parts_for(total, size));
  Count fiber = 0;
  Count passed = 0;
  for (Count part = 0; part < ranges.size(); ++part) {
    const Count begin = fiber;
    while (passed < piece(total, part, ranges.size()).end) passed += stored_length(fibers, fiber++);
    ranges[part] = {begin, fiber};
  }
  ranges.back().end = fibers.size();
  return ranges;
}

}  // namespace

FiberGram::FiberGram(const SparseTensor& x, Mode mode)
    : inner_row_(x.shape()[mode]),
      outer_row_(rows_by_frequency(x.coordinates(mode), x.shape()[mode])),
      diagonal_(x.shape()[mode], 0.0) {
  const Index size = x.shape()[mode];
  for (Index row = 0; row < size; ++row) inner_row_[outer_row_[row]] = row;

  const auto values = x.values();
  is_pattern_ = !values.empty() && values[0] != 0 &&
                std::ranges::adjacent_find(values, std::not_equal_to{}) == values.end();
  const double largest = largest_magnitude(is_pattern_ ? values.first(1) : values);
  properties_ = {.size = size, .scale = largest > 0 ? largest : 1};
  properties_.trace =
      is_pattern_ ? static_cast<double>(x.size()) : std::pow(norm(values) / properties_.scale, 2);

  const Runs fibers = find_fibers(x, other_modes(x.order(), mode));
  const std::vector<Range> ranges = share_out(fibers, size);
  parts_.resize(ranges.size());
  for_each_part(parts_.size(), [&](Count i) { fill(parts_[i], x, mode, fibers, ranges[i]); });

  properties_.apply_cost = kRowCost * size;
  for (const Part& part : parts_) {
    for (Index row = 0; row < size; ++row) diagonal_[row] += part.slots[row].y;
    for (const auto [length, columns] : part.columns.groups) {
      const auto entries = static_cast<double>(length * columns);
      properties_.apply_cost += entries;
      properties_.matrix_cost += entries * (30 + 2 * static_cast<double>(length));
    }
  }
}

// Leaves the part's share of the diagonal in its slots.
void FiberGram::fill(Part& part, const SparseTensor& x, Mode mode, const Runs& fibers,
                     Range range) const {
  // By length: first the number of columns, then where the next one goes.
  std::vector<Count> next(2, 0);
  for (Count fiber = range.begin; fiber < range.end; ++fiber) {
    if (fibers.length(fiber) >= next.size()) next.resize(fibers.length(fiber) + 1, 0);
    ++next[fibers.length(fiber)];
  }
  ColumnBlock& block = part.columns;
  Count stored = 0;
  for (Count length = 2; length < next.size(); ++length) {
    if (next[length] > 0) block.groups.push_back({length, next[length]});
    stored += length * std::exchange(next[length], stored);
  }
  block.rows.resize(stored + ColumnBlock::kLookAhead);
  std::ranges::fill(std::span(block.rows).subspan(stored), 0);
  block.values.resize(is_pattern_ ? 0 : stored);
  part.slots.assign(properties_.size, {0, 0});

  const auto indices = x.coordinates(mode);
  for (Count fiber = range.begin; fiber < range.end; ++fiber) {
    const auto entries = fibers[fiber];
    for (const Count entry : entries) {
      const Index row = inner_row_[indices[entry]];
      const double value = is_pattern_ ? 1 : x.values()[entry] / properties_.scale;
      if (entries.size() == 1) {
        part.slots[row].y += value * value;
        continue;
      }
      const Count place = next[entries.size()]++;
      block.rows[place] = row;
      if (!is_pattern_) block.values[place] = value;
    }
  }
}

double FiberGram::memory(const SparseTensor& x) {
  const Index size = std::ranges::max(x.shape());
  return dense_bytes(x.size(), 3) + dense_bytes(size, 2 + 2 * parts_for(x.size(), size));
}

void FiberGram::apply(std::span<const double> x, std::span<double> y) {
  for_each_part(parts_.size(), [&](Count i) {
    const std::span slots(parts_[i].slots);
    for (Count row = 0; row < slots.size(); ++row) slots[row] = {x[outer_row_[row]], 0};
    parts_[i].columns.add_gram_product(slots);
  });
  parallel_for(
      x.size(),
      [&](Count outer) {
        const Index row = inner_row_[outer];
        double sum = diagonal_[row] * x[outer];
        for (const Part& part : parts_) sum += part.slots[row].y;
        y[outer] = sum;
      },
      kUsualGrain / parts_.size());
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
        rows.push_back(outer_row_[part.columns.rows[entry]]);
        values.push_back(is_pattern_ ? 1 : part.columns.values[entry]);
        if (i % length != 0) continue;
        offsets.push_back(rows.size());
        if (rows.size() >= batch) flush();
      }
    }
  }
  flush();
  for (Index row = 0; row < properties_.size; ++row) result(row, row) += diagonal_[inner_row_[row]];
  return result;
}

}  // namespace cubesvd
