#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cubesvd/base/buffer.hpp"
#include "cubesvd/base/types.hpp"

namespace cubesvd {

/// Numbers distinct strings in the order in which they are first seen. It is a flat hash table:
/// reading a file looks up every cell, and a node-based map would be most of that time.
class LabelTable {
 public:
  /// The most labels in a mode.
  static constexpr Count kMaxSize = (Count{1} << 31U) - 1;

  [[nodiscard]] Index size() const { return static_cast<Index>(starts_.size() - 1); }
  [[nodiscard]] std::string_view operator[](Index i) const {
    return {text_.data() + starts_[i], starts_[i + 1] - starts_[i]};
  }
  [[nodiscard]] std::optional<Index> find(std::string_view label) const;
  [[nodiscard]] double memory() const;

  /// The number of `label`, which is added if it is new.
  /// @throws LimitExceeded past `kMaxSize`.
  Index intern(std::string_view label);
  /// The number of each label. It is faster than one by one, since it fetches ahead.
  [[nodiscard]] std::vector<Index> intern_all(std::span<const std::string_view> labels);

  bool operator==(const LabelTable& other) const {
    return text_ == other.text_ && starts_ == other.starts_;
  }

 private:
  struct Slot {
    static constexpr Index kFree = ~Index{0};
    std::uint32_t hash = 0;
    Index index = kFree;
    /// So that the text can be fetched without waiting for `starts_`.
    Count start = 0;
  };

  [[nodiscard]] Count locate(std::string_view label, std::uint32_t hash) const;
  Index intern(std::string_view label, std::uint32_t hash);
  void grow();

  Buffer<char> text_;
  Buffer<Count> starts_{0};
  Buffer<Slot> slots_ = Buffer<Slot>(16);
};

}  // namespace cubesvd
