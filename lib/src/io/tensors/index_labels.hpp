#pragma once

#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

#include "cubesvd/base/types.hpp"

namespace cubesvd {

/// Encodes a file's indices, which may need 64 bits and may have gaps, as 32-bit codes, and finally
/// turns them into labels. An index below 2^31 is its own code, and a larger one gets an alias.
/// Memory grows with the number of entries, not with the size of the indices.
class IndexLabels {
 public:
  /// Any number of threads may call this at once.
  [[nodiscard]] Index encode(std::uint64_t index) {
    return index < kFirstAlias ? static_cast<Index>(index) : alias(index);
  }

  /// Returns the indices in use, ascending, and replaces each code by its index's position among
  /// them.
  [[nodiscard]] std::vector<std::uint64_t> decode(std::span<Index> codes) const;

 private:
  static constexpr Index kFirstAlias = Index{1} << 31U;

  Index alias(std::uint64_t index);

  std::mutex mutex_;
  std::unordered_map<std::uint64_t, Index> aliases_;
  std::vector<std::uint64_t> aliased_;
};

}  // namespace cubesvd
