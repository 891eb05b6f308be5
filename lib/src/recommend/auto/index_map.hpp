#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "cubesvd/base/types.hpp"

namespace cubesvd {

/// A small hash map from indices, where an absent value is 0. A query makes tens of thousands
/// of lookups that mostly miss, and cannot afford an array as long as a mode.
template <class Value>
class IndexMap {
 public:
  [[nodiscard]] Value at(Index key) const { return slots_[locate(key)].value; }

  Value& operator[](Index key) {
    if (kSlotsPerKey * size_ >= slots_.size()) grow();
    Slot& slot = slots_[locate(key)];
    if (std::exchange(slot.key, key) == kFree) ++size_;
    return slot.value;
  }

 private:
  static constexpr Index kFree = ~Index{0};
  static constexpr Count kSlotsPerKey = 8;

  struct Slot {
    Index key = kFree;
    Value value{};
  };

  [[nodiscard]] Count locate(Index key) const {
    const Count mask = slots_.size() - 1;
    Count place = (key * Count{0x9e3779b97f4a7c15U} >> 32U) & mask;
    // One branch, which nearly always ends the loop. Two would have to foresee hit or miss.
    while (std::min(~slots_[place].key, slots_[place].key ^ key) != 0) place = (place + 1) & mask;
    return place;
  }

  void grow() {
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (slot.key != kFree) slots_[locate(slot.key)] = slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(1024);
  Count size_ = 0;
};

}  // namespace cubesvd
