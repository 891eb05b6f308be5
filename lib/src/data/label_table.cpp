#include "cubesvd/data/label_table.hpp"

#include <algorithm>
#include <cstring>
#include <string>
#include <utility>

#include "base/parallel.hpp"
#include "cubesvd/base/error.hpp"

namespace cubesvd {

// A label with its digest and hash. Most labels are short, and a loop over their bytes would end on
// a mispredicted branch. Instead, four overlapping 4-byte loads cover any length from 4 to 16.
struct LabelTable::Key {
  static constexpr Count kDigestBytes = 16;

  Key() = default;
  explicit Key(std::string_view text) : label(text) {
    const Count size = label.size();
    if (size > kDigestBytes) {
      digest = {std::hash<std::string_view>{}(label), 0};
    } else if (size >= 4) {
      // The distance of the two inner loads from the outer ones: 0 below 8 bytes, 4 below 16, else
      // 8.
      const Count inner = size / 8 * 4;
      digest = {four_bytes(0) << 32U | four_bytes(inner),
                four_bytes(size - 4) << 32U | four_bytes(size - 4 - inner)};
    } else {
      for (const char c : label) digest[0] = digest[0] << 8U | static_cast<unsigned char>(c);
    }
    // Mix with a 128-bit product whose halves are XORed, and finish with Fibonacci hashing.
    const __uint128_t product =
        __uint128_t{digest[0] ^ 0xff51afd7ed558ccdU} * (digest[1] ^ 0xc4ceb9fe1a85ec53U);
    const auto mixed = static_cast<std::uint64_t>(product ^ product >> 64U) + size;
    hash = static_cast<std::uint32_t>(mixed * 0x9e3779b97f4a7c15U >> 32U);
  }

  [[nodiscard]] std::uint64_t four_bytes(Count first) const {
    std::uint32_t bytes = 0;
    std::memcpy(&bytes, label.data() + first, sizeof bytes);
    return bytes;
  }

  std::string_view label;
  Digest digest{};
  std::uint32_t hash = 0;
};

inline Count LabelTable::locate(const Key& key) const {
  const Count mask = slots_.size() - 1;
  for (Count place = key.hash & mask;; place = (place + 1) & mask) {
    const auto [hash, index] = slots_[place];
    if (index == Slot::kFree) return place;
    if (hash != key.hash) continue;
    const Digest& digest = records_[index].digest;
    const std::string_view label = (*this)[index];
    if (digest[0] == key.digest[0] && digest[1] == key.digest[1] &&
        label.size() == key.label.size() &&
        (label.size() <= Key::kDigestBytes || label == key.label))
      return place;
  }
}

std::optional<Index> LabelTable::find(std::string_view label) const {
  const Index index = slots_[locate(Key(label))].index;
  return index == Slot::kFree ? std::nullopt : std::optional(index);
}

double LabelTable::memory() const {
  return static_cast<double>(text_.size() + records_.size() * sizeof(Record) +
                             slots_.size() * sizeof(Slot));
}

Index LabelTable::intern(std::string_view label) { return intern(Key(label)); }

[[gnu::flatten]] void LabelTable::look_up(std::span<const std::string_view> labels,
                                          std::span<Index> numbers, LabelTable& unknown) const {
  // A lookup misses the cache twice: for its slot, and for the record that the slot points to. So
  // labels go in groups, and both are prefetched for a whole group before any is looked up.
  std::array<Key, 32> keys;
  const Count mask = slots_.size() - 1;
  const Index known = size();
  for (Count first = 0; first < labels.size(); first += keys.size()) {
    const Count count = std::min(keys.size(), labels.size() - first);
    for (Count i = 0; i < count; ++i) {
      keys[i] = Key(labels[first + i]);
      __builtin_prefetch(&slots_[keys[i].hash & mask]);
    }
    for (Count i = 0; i < count; ++i)
      __builtin_prefetch(&records_[std::min(slots_[keys[i].hash & mask].index, known)]);
    for (Count i = 0; i < count; ++i) {
      const Index index = slots_[locate(keys[i])].index;
      numbers[first + i] = index != Slot::kFree ? index : known + unknown.intern(keys[i]);
    }
  }
}

Buffer<Index> LabelTable::intern_all(std::span<const std::string_view> labels) {
  Buffer<Index> numbers(labels.size());
  // Each part looks up its labels in parallel, and collects the new ones in a table of its own.
  std::vector<LabelTable> unknown(part_count(labels.size(), 1024));
  const auto range_of = [&](Count part) { return piece(labels.size(), part, unknown.size()); };
  for_each_part(unknown.size(), [&](Count part) {
    look_up(range_of(part).of(labels), range_of(part).of(numbers), unknown[part]);
  });
  const Index known = size();
  // Add the new labels part by part, which is their order of first appearance.
  std::vector<std::vector<Index>> added(unknown.size());
  for (Count part = 0; part < unknown.size(); ++part) {
    for (Index i = 0; i < unknown[part].size(); ++i)
      added[part].push_back(intern(unknown[part][i]));
  }
  if (size() == known) return numbers;
  // Replace the provisional numbers of the new labels by their final ones.
  for_each_part(unknown.size(), [&](Count part) {
    const Range range = range_of(part);
    for (Index& number : range.of(numbers)) {
      if (number >= known) number = added[part][number - known];
    }
  });
  return numbers;
}

Index LabelTable::intern(const Key& key) {
  Slot& slot = slots_[locate(key)];
  if (slot.index != Slot::kFree) return slot.index;
  if (size() == kMaxSize)
    throw LimitExceeded("a mode has more than " + std::to_string(kMaxSize) + " labels");
  slot = {key.hash, size()};
  text_.insert(text_.end(), key.label.begin(), key.label.end());
  records_.back().digest = key.digest;
  records_.push_back({.start = text_.size()});
  if (Count{2} * size() > slots_.size()) grow();
  return size() - 1;
}

[[gnu::noinline]] void LabelTable::grow() {
  const Buffer<Slot> old = std::exchange(slots_, Buffer<Slot>(2 * slots_.size()));
  const Count mask = slots_.size() - 1;
  for (const Slot slot : old) {
    if (slot.index == Slot::kFree) continue;
    Count place = slot.hash & mask;
    while (slots_[place].index != Slot::kFree) place = (place + 1) & mask;
    slots_[place] = slot;
  }
}

}  // namespace cubesvd
