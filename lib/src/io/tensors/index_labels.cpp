#include "io/tensors/index_labels.hpp"

#include <algorithm>
#include <atomic>

#include "base/parallel.hpp"
#include "cubesvd/base/checked.hpp"

namespace cubesvd {

Index IndexLabels::alias(std::uint64_t index) {
  const std::scoped_lock lock(mutex_);
  const auto [place, is_new] =
      aliases_.emplace(index, narrow<Index>(kFirstAlias + aliased_.size()));
  if (is_new) aliased_.push_back(index);
  return place->second;
}

std::vector<std::uint64_t> IndexLabels::decode(std::span<Index> codes) const {
  std::vector<Index> largest_of(part_count(codes.size()));
  for_each_part(largest_of.size(), [&](Count part) {
    Index own = 0;
    const Range range = piece(codes.size(), part, largest_of.size());
    for (const Index code : range.of(codes)) own = std::max(own, code);
    largest_of[part] = own;
  });
  const Index largest = std::ranges::max(largest_of);
  std::vector<std::uint64_t> used;
  if (largest < kFirstAlias && largest <= 4 * codes.size()) {
    // The codes are dense enough for a lookup table. It first marks the codes in use, and then
    // holds their positions.
    std::vector<Index> position(Count{largest} + 1, 0);
    parallel_for(codes.size(), [codes, marks = position.data()](Count i) {
      // Write only if the mark is not yet set, so that the threads can keep the marks in their
      // caches.
      const std::atomic_ref mark(marks[codes[i]]);
      if (mark.load(std::memory_order_relaxed) == 0) mark.store(1, std::memory_order_relaxed);
    });
    for (Index code = 0; code <= largest; ++code) {
      if (position[code] == 0) continue;
      position[code] = static_cast<Index>(used.size());
      used.push_back(code);
    }
    parallel_for(codes.size(),
                 [codes, places = position.data()](Count i) { codes[i] = places[codes[i]]; });
  } else {
    // The codes are sparse or aliased, so sort the indices and use binary search.
    const auto index_of = [&](Index code) {
      return code < kFirstAlias ? code : aliased_[code - kFirstAlias];
    };
    used.resize(codes.size());
    std::ranges::transform(codes, used.begin(), index_of);
    std::ranges::sort(used);
    used.erase(std::unique(used.begin(), used.end()), used.end());
    for (Index& code : codes) {
      code = static_cast<Index>(std::ranges::lower_bound(used, index_of(code)) - used.begin());
    }
  }
  return used;
}

}  // namespace cubesvd
