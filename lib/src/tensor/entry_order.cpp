#include "tensor/entry_order.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <ranges>
#include <utility>

#include "base/simd.hpp"
#include "cubesvd/base/error.hpp"
#include "tensor/key_sort.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

// Flags the entries that start a run.
class RunStarts {
 public:
  // `differs(i)` compares entry i with the one before.
  template <class Differs>
  RunStarts(Count size, const Differs& differs)
      : is_start_(size), runs_before_(part_count(size) + 1, 0) {
    for_each_part(parts(), [&](Count part) {
      const Range range = piece(size, part, parts());
      std::uint8_t* is_start = is_start_.data();
      Count runs = 0;
      for (Count i = range.begin; i < range.end; ++i) {
        const auto starts_run = static_cast<std::uint8_t>(i == 0 || differs(i));
        is_start[i] = starts_run;
        runs += starts_run;
      }
      runs_before_[part + 1] = runs;
    });
    std::partial_sum(runs_before_.begin(), runs_before_.end(), runs_before_.begin());
  }

  [[nodiscard]] Count runs() const { return runs_before_.back(); }

  // Sets `out[run]` to `item(entry)` for the first entry of each run.
  template <class T, class Item>
  void collect(T* out, const Item& item) const {
    for_each_part(parts(), [&](Count part) {
      // The loop is branchless, since run starts cannot be predicted. Every entry is written to
      // `out[run]`, but `run` advances only at a start, so the other entries are overwritten.
      const std::uint8_t* is_start = is_start_.data();
      const Count end = runs_before_[part + 1];
      Count run = runs_before_[part];
      for (Count i = piece(is_start_.size(), part, parts()).begin; run < end; ++i) {
        out[run] = item(i);
        run += is_start[i];
      }
    });
  }

  // Where each run starts, followed by the number of entries. The result reuses `spare`'s memory.
  [[nodiscard]] Buffer<Count> starts(Buffer<Count> spare) const {
    spare.resize(runs() + 1);
    collect(spare.data(), std::identity{});
    spare.back() = is_start_.size();
    return spare;
  }

 private:
  [[nodiscard]] Count parts() const { return runs_before_.size() - 1; }

  Buffer<std::uint8_t> is_start_;
  // For each part, the number of runs that start in earlier parts. The total comes last.
  std::vector<Count> runs_before_;
};

// The width of a sort key into which an entry's indices in `modes` are packed.
unsigned key_bits(const Shape& shape, std::span<const Mode> modes) {
  unsigned bits = 0;
  for (const Mode mode : modes)
    bits += static_cast<unsigned>(std::bit_width(std::max<Index>(shape[mode], 1) - 1));
  return bits;
}
constexpr unsigned kMostKeyBits = 63;

// Packs each entry's indices in `modes` into one key, and sorts the keys. Only the first
// `unsorted_modes` of those modes are compared; the entries must be in order by the others already.
// If the permutation `order` is given, the entries are read through it, and the result holds
// positions in `order`.
KeyOrder sort_packed(const Entries& entries, const Shape& shape, std::span<const Mode> modes,
                     Count unsorted_modes, std::span<const Count> order = {}) {
  const auto write_keys = [&](Count first, std::span<Count> keys) {
    std::ranges::fill(keys, 0);
    for (const Mode& mode : modes) {
      const unsigned bits = key_bits(shape, {&mode, 1});
      const Index* indices = entries.coordinates[mode].data();
      if (order.empty()) {
        with_widest_simd([=] {
          std::transform(keys.begin(), keys.end(), indices + first, keys.begin(),
                         [bits](Count key, Index index) { return key << bits | index; });
        });
      } else {
        for (Count i = 0; i < keys.size(); ++i)
          keys[i] = keys[i] << bits | indices[order[first + i]];
      }
    }
  };
  return sort_by_keys(entries.size(), write_keys, key_bits(shape, modes.subspan(unsorted_modes)));
}

RunStarts starts_of_keys(std::span<const Count> keys) {
  return {keys.size(), [keys](Count i) { return keys[i] != keys[i - 1]; }};
}

}  // namespace

Buffer<Count> sort_entries(const Entries& entries, const Shape& shape,
                           std::span<const Mode> modes) {
  Buffer<Count> order;
  // The indices may not fit in one key. As in a least-significant-digit radix sort, each stable
  // pass sorts by as many of the last remaining modes as fit.
  do {
    Count count = modes.size();
    while (key_bits(shape, modes.last(count)) > kMostKeyBits) --count;
    Buffer<Count> places = sort_packed(entries, shape, modes.last(count), count, order).positions;
    order = order.empty() ? std::move(places) : gather<Count>(order, places);
    modes = modes.first(modes.size() - count);
  } while (!modes.empty());
  return order;
}

Runs sort_into_runs(const Entries& entries, const Shape& shape, std::span<const Mode> modes,
                    Count unsorted_modes) {
  if (unsorted_modes > 0 && key_bits(shape, modes) <= kMostKeyBits) {
    auto [keys, order] = sort_packed(entries, shape, modes, unsorted_modes);
    const RunStarts marks = starts_of_keys(keys);
    return {std::move(order), marks.starts(std::move(keys))};
  }
  Buffer<Count> order;
  if (unsorted_modes > 0) {
    order = sort_entries(entries, shape, modes.first(unsorted_modes));
  } else {
    order.resize(entries.size());
    parallel_for(order.size(), [positions = order.data()](Count i) { positions[i] = i; });
  }
  std::vector<const Index*> columns;
  for (const Mode mode : modes) columns.push_back(entries.coordinates[mode].data());
  const RunStarts marks(order.size(),
                        [positions = order.data(), all = std::span(columns)](Count i) {
                          Index difference = 0;
                          for (const Index* indices : all)
                            difference |= indices[positions[i]] ^ indices[positions[i - 1]];
                          return difference != 0;
                        });
  return {std::move(order), marks.starts({})};
}

Runs sort_into_cells(Entries& entries, const Shape& shape) {
  const std::vector<Mode> modes = all_modes(shape.size());
  if (key_bits(shape, modes) > kMostKeyBits) {
    Runs cells = sort_into_runs(entries, shape, modes, modes.size());
    for (Buffer<Index>& indices : entries.coordinates)
      indices = reduce_runs(cells, [&](std::span<const Count> run) { return indices[run[0]]; });
    return cells;
  }
  // The indices are unpacked from the sorted keys, which avoids a random access for each.
  auto [keys, order] = sort_packed(entries, shape, modes, modes.size());
  const RunStarts marks = starts_of_keys(keys);
  for (const Mode& mode : modes) {
    Buffer<Index>& indices = entries.coordinates[mode];
    // Shrinking alone would not release the memory.
    if (marks.runs() < indices.size() / 2) indices = Buffer<Index>();
    indices.resize(marks.runs());
    const unsigned shift = key_bits(shape, std::span(modes).subspan(mode + 1));
    const Count mask = (Count{1} << key_bits(shape, {&mode, 1})) - 1;
    marks.collect(indices.data(), [sorted = keys.data(), shift, mask](Count i) {
      return static_cast<Index>((sorted[i] >> shift) & mask);
    });
  }
  return {std::move(order), marks.starts(std::move(keys))};
}

// Each run is summed in ascending order, so that the rounding does not depend on the rows' order.
Buffer<double> sum_runs(const Runs& runs, Buffer<double> values) {
  if (runs.size() == values.size())
    return are_all_equal(values) ? std::move(values) : gather<double>(values, runs.order);
  values = gather<double>(values, runs.order);
  Buffer<double> sums(runs.size());
  parallel_for(sums.size(), [&](Count run) {
    const auto repeats = std::span(values).subspan(runs.starts[run], runs.length(run));
    if (repeats.size() > 2) std::ranges::sort(repeats);
    sums[run] = std::accumulate(repeats.begin(), repeats.end(), 0.0);
    if (!std::isfinite(sums[run]))
      throw DataError("repeated entries add up to more than a double can hold; scale the values");
  });
  return sums;
}

Count modes_to_sort(std::span<const Mode> modes, Mode order) {
  // A tensor's entries are sorted by mode 0, then by mode 1, and so on. After a stable sort by some
  // modes, they are still sorted by the remaining ones, in that sequence. So take one wanted mode
  // after another, until the wanted modes that are left are the start of the remaining ones.
  std::vector<Mode> remaining = all_modes(order);
  Count count = 0;
  while (
      !std::ranges::equal(modes.subspan(count), std::span(remaining).first(modes.size() - count))) {
    std::erase(remaining, modes[count]);
    ++count;
  }
  return count;
}

Runs find_fibers(const SparseTensor& x, std::span<const Mode> others) {
  return sort_into_runs(x.entries(), x.shape(), others, modes_to_sort(others, x.order()));
}

}  // namespace cubesvd
