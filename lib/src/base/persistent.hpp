#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "cubesvd/base/types.hpp"

// Persistent containers: a copy costs nothing, and a change to one copy leaves the others as they
// were. So a reader may use its copy while a writer changes another.
namespace cubesvd {

/// A sparse array, as a radix tree in which a change copies one path. A T must be cheap to copy.
template <class T>
class PersistentArray {
 public:
  [[nodiscard]] bool empty() const { return !root_; }
  /// The element at `index`, or null if it was never set.
  [[nodiscard, gnu::always_inline]] const T* find(Count index) const {
    if (!root_ || index >> top_shift_ >= kWidth) return nullptr;
    const void* next = root_.get();
    for (int shift = top_shift_; shift >= kLeafBits; shift -= kBits) {
      next = (*static_cast<const Node*>(next))[(index >> shift) % kWidth].get();
      if (next == nullptr) return nullptr;
    }
    const std::optional<T>& value = (*static_cast<const Leaf*>(next))[index % kLeafWidth];
    return value ? &*value : nullptr;
  }
  void set(Count index, T value) {
    // Add levels above the root until the tree reaches `index`.
    for (; index >> top_shift_ >= kWidth; top_shift_ += kBits)
      root_ = std::make_shared<const Node>(Node{root_});
    root_ = with_value(root_, top_shift_, index, value);
  }

 private:
  static constexpr int kBits = 5;
  static constexpr Count kWidth = Count{1} << kBits;
  // Copying a leaf of shared pointers updates every reference count, so such leaves are smaller.
  static constexpr int kLeafBits = std::is_trivially_copyable_v<T> ? 7 : 3;
  static constexpr Count kLeafWidth = Count{1} << kLeafBits;
  /// Points to a Node, or to a Leaf if the link is in a node of the lowest level.
  using Link = std::shared_ptr<const void>;
  using Node = std::array<Link, kWidth>;
  using Leaf = std::array<std::optional<T>, kLeafWidth>;

  template <class Part>
  static std::shared_ptr<Part> copy_of(const Link& part) {
    return part ? std::make_shared<Part>(*static_cast<const Part*>(part.get()))
                : std::make_shared<Part>();
  }
  /// A copy of the subtree `node` with `value` at `index`. It shares everything off that path.
  static Link with_value(const Link& node, int shift, Count index, T& value) {
    if (shift < kLeafBits) {
      const auto leaf = copy_of<Leaf>(node);
      (*leaf)[index % kLeafWidth] = std::move(value);
      return leaf;
    }
    const auto copy = copy_of<Node>(node);
    Link& child = (*copy)[(index >> shift) % kWidth];
    child = with_value(child, shift - kBits, index, value);
    return copy;
  }

  Link root_;
  /// `index >> top_shift_` selects a child of the root.
  int top_shift_ = kLeafBits;
};

/// A hash map with a fixed number of buckets, which suits up to a million keys.
template <class Key, class T>
class PersistentMap {
 public:
  [[nodiscard]] bool empty() const { return buckets_.empty(); }
  [[nodiscard]] const T* find(const Key& key) const {
    const Bucket* bucket = empty() ? nullptr : find_bucket(key);
    if (bucket == nullptr) return nullptr;
    const auto found = std::ranges::find(*bucket, key, &Bucket::value_type::first);
    return found == bucket->end() ? nullptr : &found->second;
  }
  void set(const Key& key, T value) {
    const Bucket* old = find_bucket(key);
    const auto bucket = std::make_shared<Bucket>();
    bucket->emplace_back(key, std::move(value));
    if (old != nullptr) {
      for (const auto& item : *old) {
        if (item.first != key) bucket->push_back(item);
      }
    }
    buckets_.set(bucket_index(key), bucket);
  }

 private:
  using Bucket = std::vector<std::pair<Key, T>>;

  [[nodiscard]] const Bucket* find_bucket(const Key& key) const {
    const auto* found = buckets_.find(bucket_index(key));
    return found != nullptr ? found->get() : nullptr;
  }
  static Count bucket_index(const Key& key) {
    constexpr unsigned kBucketBits = 18;
    // Fibonacci hashing: multiply by 2^64 over the golden ratio, and keep the top bits.
    constexpr Count kFibonacciMultiplier = 0x9e3779b97f4a7c15U;
    const Count hash = std::hash<Key>{}(key);
    return (hash * kFibonacciMultiplier) >> (64 - kBucketBits);
  }

  PersistentArray<std::shared_ptr<const Bucket>> buckets_;
};

}  // namespace cubesvd
