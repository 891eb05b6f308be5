#pragma once

#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

#include "cubesvd/base/types.hpp"

namespace cubesvd {

/// Holds the indices of a file, which may need 64 bits and leave gaps, in 32 bits, and at the
/// end makes them labels. Nothing is as large as an index unless the entries are as many.
class IndexLabels {
 public:
  /// Any number of threads may call this at once.
  [[nodiscard]] Index encode(std::uint64_t index) {
    return index < kFirstAlias ? static_cast<Index>(index) : alias(index);
  }

  /// The indices in use, ascending. Each code becomes its index's position among them.
  [[nodiscard]] std::vector<std::uint64_t> decode(std::span<Index> codes) const;

 private:
  static constexpr Index kFirstAlias = Index{1} << 31U;

  Index alias(std::uint64_t index);

  std::mutex mutex_;
  std::unordered_map<std::uint64_t, Index> aliases_;
  std::vector<std::uint64_t> aliased_;
};

}  // namespace cubesvd
