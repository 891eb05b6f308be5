#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <utility>
#include <vector>

#include "cubesvd/base/types.hpp"

// Persistent containers: a copy costs nothing, and a change to one copy leaves the others as they
// were. So a reader may use its copy while a writer changes another.
namespace cubesvd {

/// A sparse array, as a radix tree in which a change copies one path.
template <class T>
class PersistentArray {
 public:
  [[nodiscard]] bool empty() const { return !root_; }
  /// Null if it was never set.
  [[nodiscard]] const T* find(Count index) const {
    if (!root_ || index >> top_shift_ >= kWidth) return nullptr;
    const void* next = root_.get();
    for (int shift = top_shift_; next != nullptr && shift >= 0; shift -= kBits)
      next = (*static_cast<const Node*>(next))[(index >> shift) % kWidth].get();
    return static_cast<const T*>(next);
  }
  void set(Count index, T value) {
    for (; index >> top_shift_ >= kWidth; top_shift_ += kBits)
      root_ = std::make_shared<const Node>(Node{root_});
    root_ = with(root_, top_shift_, index, std::make_shared<const T>(std::move(value)));
  }

 private:
  static constexpr int kBits = 5;
  static constexpr Count kWidth = Count{1} << kBits;
  /// To a node, or from the lowest level to a value.
  using Link = std::shared_ptr<const void>;
  using Node = std::array<Link, kWidth>;

  static Link with(const Link& node, int shift, Count index, Link value) {
    if (shift < 0) return value;
    auto copy = std::make_shared<Node>(node ? *static_cast<const Node*>(node.get()) : Node{});
    Link& child = (*copy)[(index >> shift) % kWidth];
    child = with(child, shift - kBits, index, std::move(value));
    return copy;
  }

  Link root_;
  int top_shift_ = 0;
};

/// A hash map with a fixed number of buckets, which suits up to some millions of keys.
template <class Key, class T>
class PersistentMap {
 public:
  [[nodiscard]] bool empty() const { return buckets_.empty(); }
  [[nodiscard]] const T* find(const Key& key) const {
    const Bucket* bucket = empty() ? nullptr : buckets_.find(bucket_of(key));
    if (bucket == nullptr) return nullptr;
    const auto found = std::ranges::find(*bucket, key, &Bucket::value_type::first);
    return found == bucket->end() ? nullptr : &found->second;
  }
  void set(const Key& key, T value) {
    const Bucket* old = buckets_.find(bucket_of(key));
    Bucket bucket;
    bucket.emplace_back(key, std::move(value));
    for (Count i = 0; old != nullptr && i < old->size(); ++i) {
      if ((*old)[i].first != key) bucket.push_back((*old)[i]);
    }
    buckets_.set(bucket_of(key), std::move(bucket));
  }

 private:
  using Bucket = std::vector<std::pair<Key, T>>;

  static Count bucket_of(const Key& key) {
    constexpr unsigned kBucketBits = 20;
    return std::hash<Key>{}(key)*Count{0x9e3779b97f4a7c15U} >> (64 - kBucketBits);
  }

  PersistentArray<Bucket> buckets_;
};

}  // namespace cubesvd
