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
  /// Null if it was never set.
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
    for (; index >> top_shift_ >= kWidth; top_shift_ += kBits)
      root_ = std::make_shared<const Node>(Node{root_});
    root_ = with(root_, top_shift_, index, value);
  }

 private:
  static constexpr int kBits = 5;
  static constexpr Count kWidth = Count{1} << kBits;
  // To copy a leaf of pointers touches the count of each.
  static constexpr int kLeafBits = std::is_trivially_copyable_v<T> ? 7 : 3;
  static constexpr Count kLeafWidth = Count{1} << kLeafBits;
  /// To a node, or from the lowest of them to a leaf.
  using Link = std::shared_ptr<const void>;
  using Node = std::array<Link, kWidth>;
  using Leaf = std::array<std::optional<T>, kLeafWidth>;

  template <class Part>
  static std::shared_ptr<Part> copy_of(const Link& part) {
    return part ? std::make_shared<Part>(*static_cast<const Part*>(part.get()))
                : std::make_shared<Part>();
  }
  static Link with(const Link& node, int shift, Count index, T& value) {
    if (shift < kLeafBits) {
      const auto leaf = copy_of<Leaf>(node);
      (*leaf)[index % kLeafWidth] = std::move(value);
      return leaf;
    }
    const auto copy = copy_of<Node>(node);
    Link& child = (*copy)[(index >> shift) % kWidth];
    child = with(child, shift - kBits, index, value);
    return copy;
  }

  Link root_;
  int top_shift_ = kLeafBits;
};

/// A hash map with a fixed number of buckets, which suits up to a million keys.
template <class Key, class T>
class PersistentMap {
 public:
  [[nodiscard]] bool empty() const { return buckets_.empty(); }
  [[nodiscard]] const T* find(const Key& key) const {
    const Bucket* bucket = empty() ? nullptr : bucket_for(key);
    if (bucket == nullptr) return nullptr;
    const auto found = std::ranges::find(*bucket, key, &Bucket::value_type::first);
    return found == bucket->end() ? nullptr : &found->second;
  }
  void set(const Key& key, T value) {
    const Bucket* old = bucket_for(key);
    const auto bucket = std::make_shared<Bucket>();
    bucket->emplace_back(key, std::move(value));
    for (Count i = 0; old != nullptr && i < old->size(); ++i) {
      if ((*old)[i].first != key) bucket->push_back((*old)[i]);
    }
    buckets_.set(bucket_of(key), bucket);
  }

 private:
  using Bucket = std::vector<std::pair<Key, T>>;

  [[nodiscard]] const Bucket* bucket_for(const Key& key) const {
    const auto* found = buckets_.find(bucket_of(key));
    return found != nullptr ? found->get() : nullptr;
  }
  static Count bucket_of(const Key& key) {
    constexpr unsigned kBucketBits = 18;
    return std::hash<Key>{}(key)*Count{0x9e3779b97f4a7c15U} >> (64 - kBucketBits);
  }

  PersistentArray<std::shared_ptr<const Bucket>> buckets_;
};

}  // namespace cubesvd
