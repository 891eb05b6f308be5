#pragma once

#include <new>
#include <vector>

#include "cubesvd/base/types.hpp"

namespace cubesvd {

namespace detail {

[[nodiscard]] void* allocate_buffer(Count bytes);
void free_buffer(void* memory, Count bytes) noexcept;

template <class T>
struct BufferAllocator {
  using value_type = T;

  BufferAllocator() = default;
  template <class U>
  explicit BufferAllocator(const BufferAllocator<U>& /*other*/) {}

  [[nodiscard]] T* allocate(Count n) { return static_cast<T*>(allocate_buffer(n * sizeof(T))); }
  void deallocate(T* memory, Count n) noexcept { free_buffer(memory, n * sizeof(T)); }
  /// Default-initialises, so that numbers are not zeroed.
  template <class U>
  void construct(U* place) {
    ::new (static_cast<void*>(place)) U;
  }
  bool operator==(const BufferAllocator&) const = default;
};

}  // namespace detail

/// A vector for large arrays of numbers. It asks for huge pages, and `Buffer<T>(n)` and
/// `resize(n)` leave new elements uninitialised: on big inputs, page faults and zeroing
/// otherwise cost more than the arithmetic.
template <class T>
using Buffer = std::vector<T, detail::BufferAllocator<T>>;

}  // namespace cubesvd
