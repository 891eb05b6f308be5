#include "tensor/entry_order.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <ranges>
#include <utility>

#include "cubesvd/base/error.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

// Where the runs start, and then `size`. `mark` flags the starts in a range, which never holds 0.
template <class Mark>
Buffer<Count> starts_where(Count size, const Mark& mark) {
  const Count parts = part_count(size);
  Buffer<std::uint8_t> is_start(size, 0);
  if (size > 0) is_start[0] = 1;
  std::vector<Count> firsts(parts + 1, 0);
  for_each_part(parts, [&](Count part) {
    const Range range = piece(size, part, parts);
    mark(Range{std::max<Count>(range.begin, 1), range.end}, is_start.data());
    firsts[part + 1] =
        std::ranges::count(std::span(is_start).subspan(range.begin, range.size()), 1);
  });
  std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
  Buffer<Count> starts(firsts.back() + 1);
  for_each_part(parts, [&](Count part) {
    // Writing first and advancing after avoids a branch that cannot be predicted.
    Count i = piece(size, part, parts).begin;
    for (Count run = firsts[part], end = firsts[part + 1]; run < end; run += is_start[i++])
      starts[run] = i;
  });
  starts.back() = size;
  return starts;
}

unsigned bits_for(Count size) { return static_cast<unsigned>(std::bit_width(size - 1)); }

// One stable counting pass over `bits` bits of the words. `sorted` is work space.
void sort_by_digit(unsigned shift, unsigned bits, Buffer<Count>& words, Buffer<Count>& sorted) {
  const Count buckets = Count{1} << bits;
  const Count parts = part_count(words.size());
  Buffer<Count> next(parts * buckets, 0);
  const auto for_each_word = [&](auto visit) {
    for_each_part(parts, [&](Count part) {
      const Range range = piece(words.size(), part, parts);
      const unsigned own_shift = shift;
      const Count own_mask = buckets - 1;
      Count* counts = next.data() + part * buckets;
      for (const Count word : std::span(words).subspan(range.begin, range.size()))
        visit(word, counts[(word >> own_shift) & own_mask]++);
    });
  };
  for_each_word([](Count, Count) {});
  Count placed = 0;
  for (Count bucket = 0; bucket < buckets; ++bucket) {
    for (Count part = 0; part < parts; ++part)
      placed += std::exchange(next[part * buckets + bucket], placed);
  }
  sorted.resize(words.size());
  for_each_word([out = sorted.data()](Count word, Count place) { out[place] = word; });
  words.swap(sorted);
}

// Sorts the positions of entries with their keys packed in above them. So a pass reads memory in
// order, and does not look up a key for each position.
class PackedOrder {
 public:
  PackedOrder(const Entries& entries, const Shape& shape)
      : entries_(entries),
        shape_(shape),
        position_bits_(bits_for(std::max<Count>(entries.size(), 2))),
        words_(entries.size()) {
    parallel_for(words_.size(), [words = words_.data()](Count i) { words[i] = i; });
  }

  [[nodiscard]] unsigned key_bits(std::span<const Mode> modes) const {
    unsigned bits = 0;
    for (const Mode mode : modes) bits += bits_for(shape_[mode]);
    return bits;
  }

  [[nodiscard]] bool has_room_for(std::span<const Mode> modes) const {
    return position_bits_ + key_bits(modes) <= 64;
  }

  // Takes `modes` as the key, and sorts by the first `unsorted` of them.
  void sort(std::span<const Mode> modes, Count unsorted) {
    constexpr unsigned kDigitBits = 11;
    constexpr Count kBlock = 2048;
    if (!has_room_for(modes))
      throw LimitExceeded("there are too many entries to sort on one machine");
    parallel_for((words_.size() + kBlock - 1) / kBlock,
                 [&](Count block) {
                   pack(std::span(words_).subspan(block * kBlock,
                                                  std::min(kBlock, words_.size() - block * kBlock)),
                        modes);
                 },
                 8);
    const unsigned width = key_bits(modes.first(unsorted));
    const unsigned passes = (width + kDigitBits - 1) / kDigitBits;
    for (unsigned pass = 0, bits = passes == 0 ? 0 : (width + passes - 1) / passes; pass < passes;
         ++pass)
      sort_by_digit(position_bits_ + key_bits(modes.subspan(unsorted)) + pass * bits, bits, words_,
                    spare_);
  }

  [[nodiscard]] Buffer<Count> run_starts() {
    spare_ = {};
    return starts_where(words_.size(), [words = words_.data(), bits = position_bits_](
                                           Range range, std::uint8_t* is_start) {
      for (Count i = range.begin; i < range.end; ++i)
        is_start[i] = static_cast<std::uint8_t>((words[i] ^ words[i - 1]) >> bits != 0);
    });
  }

  [[nodiscard]] Buffer<Count> positions() && {
    parallel_for(words_.size(),
                 [words = words_.data(), mask = position_mask()](Count i) { words[i] &= mask; });
    return std::move(words_);
  }

 private:
  [[nodiscard]] Count position_mask() const { return (Count{1} << position_bits_) - 1; }

  void pack(std::span<Count> words, std::span<const Mode> modes) const {
    const Count mask = position_mask();
    for (Count& word : words) word &= mask;
    for (unsigned shift = position_bits_; const Mode mode : std::views::reverse(modes)) {
      if (shape_[mode] == 1) continue;
      const Index* indices = entries_.coordinates[mode].data();
      for (Count& word : words) word |= Count{indices[word & mask]} << shift;
      shift += bits_for(shape_[mode]);
    }
  }

  const Entries& entries_;
  const Shape& shape_;
  unsigned position_bits_;
  Buffer<Count> words_;
  Buffer<Count> spare_;
};

}  // namespace

Buffer<Count> sort_entries(const Entries& entries, const Shape& shape,
                           std::span<const Mode> modes) {
  PackedOrder order(entries, shape);
  // As many of the last modes as fit in a word, then those before them.
  for (Count count = 0; !modes.empty() && entries.size() > 0;
       modes = modes.first(modes.size() - count)) {
    count = 1;
    while (count < modes.size() && order.has_room_for(modes.last(count + 1))) ++count;
    order.sort(modes.last(count), count);
  }
  return std::move(order).positions();
}

Runs sort_into_runs(const Entries& entries, const Shape& shape, std::span<const Mode> modes,
                    Count unsorted) {
  if (PackedOrder order(entries, shape); entries.size() > 0 && order.has_room_for(modes)) {
    order.sort(modes, unsorted);
    Buffer<Count> starts = order.run_starts();
    return {std::move(order).positions(), std::move(starts)};
  }
  Runs runs{sort_entries(entries, shape, modes.first(unsorted)), {}};
  runs.starts = starts_where(entries.size(), [&](Range range, std::uint8_t* is_start) {
    for (const Mode mode : modes) {
      const std::span keys = entries.coordinates[mode];
      for (Count i = range.begin; i < range.end; ++i)
        is_start[i] |= static_cast<std::uint8_t>(keys[runs.order[i]] != keys[runs.order[i - 1]]);
    }
  });
  return runs;
}

Count unsorted_keys(std::span<const Mode> modes, Mode order) {
  std::vector<Mode> left = all_modes(order);
  Count count = 0;
  for (; !std::ranges::equal(modes.subspan(count), std::span(left).first(modes.size() - count));
       ++count)
    std::erase(left, modes[count]);
  return count;
}

Runs find_fibers(const SparseTensor& x, std::span<const Mode> others) {
  return sort_into_runs(x.entries(), x.shape(), others, unsorted_keys(others, x.order()));
}

}  // namespace cubesvd
