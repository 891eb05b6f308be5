#pragma once

#include <atomic>
#include <mutex>
#include <optional>

namespace cubesvd {

/// A value that is made at its first use, by one thread. If making it throws, the next use tries
/// again.
template <class T>
class Lazy {
 public:
  template <class Make>
  [[nodiscard]] const T& get(const Make& make) const {
    if (const T* value = made_.load(std::memory_order_acquire)) return *value;
    const std::scoped_lock lock(making_);
    if (!value_) value_.emplace(make());
    made_.store(&*value_, std::memory_order_release);
    return *value_;
  }

 private:
  mutable std::atomic<const T*> made_ = nullptr;
  mutable std::mutex making_;
  mutable std::optional<T> value_;
};

}  // namespace cubesvd
