#include "tensor/column_block.hpp"

#include <array>

namespace cubesvd {
namespace {

// Stands in for the values of 0/1 data. The compiler drops the multiplications.
struct Ones {
  double operator[](Count /*i*/) const { return 1; }
  Ones& operator+=(Count /*step*/) { return *this; }
};

template <bool Prefetches>
void prefetch_slot(const Index* rows, const ColumnBlock::Slot* slots) {
  if constexpr (Prefetches) __builtin_prefetch(&slots[rows[ColumnBlock::kLookAhead]]);
}

// With the length known, a column's rows stay in registers between the gather and the scatter.
template <bool Prefetches, Count Length, class Values>
void add_short_columns(Count columns, const Index* rows, Values values, ColumnBlock::Slot* slots) {
  for (Count column = 0; column < columns; ++column, rows += Length, values += Length) {
    std::array<Index, Length> at{};
    for (Count i = 0; i < Length; ++i) {
      at[i] = rows[i];
      prefetch_slot<Prefetches>(rows + i, slots);
    }
    double sum = values[0] * slots[at[0]].x;
    for (Count i = 1; i < Length; ++i) sum += values[i] * slots[at[i]].x;
    for (Count i = 0; i < Length; ++i) slots[at[i]].y += values[i] * sum;
  }
}

template <bool Prefetches, class Values>
void add_long_columns(ColumnBlock::Group group, const Index* rows, Values values,
                      ColumnBlock::Slot* slots) {
  const Count length = group.length;
  for (Count column = 0; column < group.columns; ++column, rows += length, values += length) {
    // Four independent accumulators hide the latency of the additions.
    std::array<double, 4> sums{};
    Count i = 0;
    for (; i + 4 <= length; i += 4) {
      for (Count lane = 0; lane < 4; ++lane)
        sums[lane] += values[i + lane] * slots[rows[i + lane]].x;
    }
    for (; i < length; ++i) sums[0] += values[i] * slots[rows[i]].x;
    const double sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
#pragma GCC unroll 4
    for (i = 0; i < length; ++i) {
      prefetch_slot<Prefetches>(rows + i, slots);
      slots[rows[i]].y += values[i] * sum;
    }
  }
}

// Dispatches to the kernel that is compiled for the group's length. Lengths above 8 share one
// kernel.
template <bool Prefetches, Count Length = 2, class Values>
void add_group(ColumnBlock::Group group, const Index* rows, Values values,
               ColumnBlock::Slot* slots) {
  if constexpr (Length > 8) {
    add_long_columns<Prefetches>(group, rows, values, slots);
  } else if (group.length == Length) {
    add_short_columns<Prefetches, Length>(group.columns, rows, values, slots);
  } else {
    add_group<Prefetches, Length + 1>(group, rows, values, slots);
  }
}

}  // namespace

void ColumnBlock::add_gram_product(std::span<Slot> slots) const {
  // Prefetching pays above about this many slots, when too few of them fit in a core's own cache.
  constexpr Count kCachedSlots = 100'000;
  Count first = 0;
  for (const Group group : groups) {
    const auto add = [&](auto own_values) {
      if (slots.size() > kCachedSlots) {
        add_group<true>(group, &rows[first], own_values, slots.data());
      } else {
        add_group<false>(group, &rows[first], own_values, slots.data());
      }
    };
    if (values.empty()) {
      add(Ones{});
    } else {
      add(&values[first]);
    }
    first += group.length * group.columns;
  }
}

}  // namespace cubesvd
