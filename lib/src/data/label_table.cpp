#include "cubesvd/data/label_table.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "cubesvd/base/error.hpp"

namespace cubesvd {
namespace {

std::uint32_t hash_of(std::string_view label) {
  return static_cast<std::uint32_t>(std::hash<std::string_view>{}(label));
}

}  // namespace

std::optional<Index> LabelTable::find(std::string_view label) const {
  const Index index = slots_[locate(label, hash_of(label))].index;
  return index == Slot::kFree ? std::nullopt : std::optional(index);
}

double LabelTable::memory() const {
  return static_cast<double>(text_.size() + starts_.size() * sizeof(Count) +
                             slots_.size() * sizeof(Slot));
}

Index LabelTable::intern(std::string_view label) { return intern(label, hash_of(label)); }

std::vector<Index> LabelTable::intern_all(std::span<const std::string_view> labels) {
  constexpr Count kAhead = 8;
  std::vector<std::uint32_t> hashes(labels.size() + 2 * kAhead);
  std::ranges::transform(labels, hashes.begin(), hash_of);
  const auto first_slot = [&](Count i) { return &slots_[hashes[i] & (slots_.size() - 1)]; };
  std::vector<Index> numbers(labels.size());
  for (Count i = 0; i < labels.size(); ++i) {
    // A lookup misses the cache twice: for its slot, and then for the text that this points to.
    __builtin_prefetch(first_slot(i + 2 * kAhead));
    __builtin_prefetch(text_.data() + first_slot(i + kAhead)->start);
    numbers[i] = intern(labels[i], hashes[i]);
  }
  return numbers;
}

Index LabelTable::intern(std::string_view label, std::uint32_t hash) {
  Slot& slot = slots_[locate(label, hash)];
  if (slot.index != Slot::kFree) return slot.index;
  if (size() == kMaxSize) {
    throw LimitExceeded("a mode has more than " + std::to_string(kMaxSize) + " labels");
  }
  slot = {hash, size(), text_.size()};
  text_.insert(text_.end(), label.begin(), label.end());
  starts_.push_back(text_.size());
  if (Count{2} * size() > slots_.size()) grow();
  return size() - 1;
}

Count LabelTable::locate(std::string_view label, std::uint32_t hash) const {
  const Count mask = slots_.size() - 1;
  for (Count place = hash & mask;; place = (place + 1) & mask) {
    const Slot slot = slots_[place];
    if (slot.index == Slot::kFree) return place;
    if (slot.hash == hash && starts_[slot.index + 1] - slot.start == label.size() &&
        std::equal(label.begin(), label.end(), text_.data() + slot.start))
      return place;
  }
}

void LabelTable::grow() {
  for (const Slot slot : std::exchange(slots_, Buffer<Slot>(2 * slots_.size()))) {
    if (slot.index != Slot::kFree) slots_[locate((*this)[slot.index], slot.hash)] = slot;
  }
}

}  // namespace cubesvd
