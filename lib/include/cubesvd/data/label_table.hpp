#pragma once

#include <array>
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

  [[nodiscard]] Index size() const { return static_cast<Index>(records_.size() - 1); }
  [[nodiscard]] std::string_view operator[](Index i) const {
    return {text_.data() + records_[i].start, records_[i + 1].start - records_[i].start};
  }
  [[nodiscard]] std::optional<Index> find(std::string_view label) const;
  [[nodiscard]] double memory() const;

  /// The number of `label`, which is added if it is new.
  /// @throws LimitExceeded past `kMaxSize`.
  Index intern(std::string_view label);
  /// Gives the same numbers as calling `intern` on each label in turn, but works in parallel on the
  /// calling thread's OpenMP team.
  [[nodiscard]] Buffer<Index> intern_all(std::span<const std::string_view> labels);

  bool operator==(const LabelTable& other) const {
    return text_ == other.text_ && records_ == other.records_;
  }

 private:
  /// Holds all bytes of a label of up to 16 bytes, so that the digest and the length identify the
  /// label. For a longer label it holds a hash.
  using Digest = std::array<std::uint64_t, 2>;

  struct Key;
  struct Record {
    Digest digest{};
    Count start = 0;

    bool operator==(const Record&) const = default;
  };
  struct Slot {
    static constexpr Index kFree = ~Index{0};

    std::uint32_t hash = 0;
    Index index = kFree;
  };

  /// The slot that holds `key`, or else the free slot where `key` belongs.
  [[nodiscard]] Count locate(const Key& key) const;
  Index intern(const Key& key);
  /// Writes each label's number to `numbers`. A label that this table lacks is interned in
  /// `unknown` instead, and gets the provisional number `size()` + its number there.
  void look_up(std::span<const std::string_view> labels, std::span<Index> numbers,
               LabelTable& unknown) const;
  void grow();

  /// All labels, concatenated.
  Buffer<char> text_;
  /// One for each label, and one for the end of the text.
  Buffer<Record> records_ = Buffer<Record>(1);
  /// Open addressing with linear probing. The size is a power of two, and at most half are in use.
  Buffer<Slot> slots_ = Buffer<Slot>(16);
};

}  // namespace cubesvd
