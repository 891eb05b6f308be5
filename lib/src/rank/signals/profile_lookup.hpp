#pragma once

#include <array>
#include <bit>

#include "cubesvd/base/random.hpp"
#include "rank/index/sparse_row.hpp"

namespace cubesvd {

/// One profile in a perfect hash table, ready to be compared with hundreds of others.
class ProfileLookup {
 public:
  explicit ProfileLookup(const SparseRow& profile) {
    // A profile is so short that about every third multiplier gives each key a slot of its own.
    Random random(0);
    while (!try_to_hold(profile)) multiplier_ = static_cast<Index>(random.next()) | 1U;
  }

  /// If this were inlined into its large callers, the sum would not stay in a register.
  [[nodiscard, gnu::noinline]] double cosine_with(const SparseRow& other) const {
    const auto term = [&](Count k) { return weight_of(other.indices[k]) * other.values[k]; };
    // With two sums, an addition need not wait for the one before it.
    double even_sum = 0;
    double odd_sum = 0;
    for (Count k = 0; k + 1 < other.size(); k += 2) {
      even_sum += term(k);
      odd_sum += term(k + 1);
    }
    if (other.size() % 2 == 1) even_sum += term(other.size() - 1);
    return even_sum + odd_sum;
  }

 private:
  static constexpr unsigned kSlotBits = 10;
  static constexpr Index kFree = ~Index{0};
  struct Slot {
    Index key = kFree;
    float weight = 0;
  };

  [[nodiscard]] Count place_of(Index key) const { return (key * multiplier_) >> (32 - kSlotBits); }

  /// 0 for a key that the profile lacks. Hits and misses cannot be predicted, so a mask of all ones
  /// or all zeros takes the place of a branch.
  [[nodiscard]] float weight_of(Index key) const {
    const Slot slot = slots_[place_of(key)];
    const Index mask = -static_cast<Index>(slot.key == key);
    return std::bit_cast<float>(std::bit_cast<Index>(slot.weight) & mask);
  }

  bool try_to_hold(const SparseRow& profile) {
    slots_.fill({});
    for (Count k = 0; k < profile.size(); ++k) {
      Slot& slot = slots_[place_of(profile.indices[k])];
      if (slot.key != kFree) return false;
      slot = {profile.indices[k], static_cast<float>(profile.values[k])};
    }
    return true;
  }

  Index multiplier_ = 0x9e3779b1U;
  std::array<Slot, Count{1} << kSlotBits> slots_;
};

}  // namespace cubesvd
