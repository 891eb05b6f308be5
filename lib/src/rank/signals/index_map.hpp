#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "cubesvd/base/types.hpp"

namespace cubesvd {

/// A small hash map from labels to numbers, where an absent label has 0. A question makes tens of
/// thousands of lookups that mostly miss, and cannot afford an array as long as a mode. So the
/// table is kept nearly empty, and almost every lookup ends at its first slot.
class IndexMap {
 public:
  [[nodiscard]] Index at(Index key) const { return slots_[locate(key)].value; }

  Index& operator[](Index key) {
    if (kSlotsPerKey * size_ >= slots_.size()) grow();
    Slot& slot = slots_[locate(key)];
    if (slot.key == kFree) ++size_;
    slot.key = key;
    return slot.value;
  }

 private:
  static constexpr Index kFree = ~Index{0};
  static constexpr Count kSlotsPerKey = 8;
  static constexpr Count kFirstSlots = 1024;

  struct Slot {
    Index key = kFree;
    Index value = 0;
  };

  /// The same as `slot.key == kFree || slot.key == key`, but with one branch, which is easy to
  /// predict. With two, the CPU would have to foresee whether the key is there.
  static bool is_free_or_holds(const Slot& slot, Index key) {
    return std::min(slot.key ^ kFree, slot.key ^ key) == 0;
  }

  /// Fibonacci hashing with linear probing. The number of slots is a power of two.
  [[nodiscard]] Count locate(Index key) const {
    constexpr Count kGoldenRatio = 0x9e3779b97f4a7c15U;
    const Count mask = slots_.size() - 1;
    Count place = ((key * kGoldenRatio) >> 32U) & mask;
    while (!is_free_or_holds(slots_[place], key)) place = (place + 1) & mask;
    return place;
  }

  void grow() {
    const std::vector<Slot> old = std::move(slots_);
    slots_.assign(4 * old.size(), Slot{});
    for (const Slot& slot : old) {
      if (slot.key != kFree) slots_[locate(slot.key)] = slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(kFirstSlots);
  Count size_ = 0;
};

}  // namespace cubesvd
