#include "io/tensors/index_labels.hpp"

#include <algorithm>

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
  Index largest = 0;
  for (const Index code : codes) largest = std::max(largest, code);
  std::vector<std::uint64_t> used;
  if (largest < kFirstAlias && largest <= 4 * codes.size()) {
    std::vector<Index> position(Count{largest} + 1, 0);
    for (const Index code : codes) position[code] = 1;
    for (Index code = 0; code <= largest; ++code) {
      if (position[code] == 0) continue;
      position[code] = static_cast<Index>(used.size());
      used.push_back(code);
    }
    for (Index& code : codes) code = position[code];
  } else {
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
