// Replaces the global `operator new`, so that `--memory` limits all of a program's allocations,
// including those of other libraries.
#include <algorithm>
#include <cstdlib>
#include <new>

#include "cubesvd/base/limits.hpp"

namespace {

void* allocate(std::size_t bytes, std::size_t alignment) {
  // Asking the kernel for the memory in use costs microseconds, so small allocations share a check.
  constexpr std::size_t kBytesPerCheck = std::size_t{1} << 20U;
  thread_local std::size_t unchecked = 0;
  unchecked += bytes;
  if (bytes >= kBytesPerCheck || unchecked >= kBytesPerCheck) {
    unchecked = 0;
    cubesvd::admit_allocation(bytes);
  }
  void* memory = nullptr;
  if (::posix_memalign(&memory, std::max(alignment, sizeof(void*)), bytes == 0 ? 1 : bytes) != 0)
    throw std::bad_alloc();
  return memory;
}

}  // namespace

void* operator new(std::size_t bytes) { return allocate(bytes, __STDCPP_DEFAULT_NEW_ALIGNMENT__); }
// The standard library's aligned `operator new` does not call the plain one, so replace both.
void* operator new(std::size_t bytes, std::align_val_t alignment) {
  return allocate(bytes, static_cast<std::size_t>(alignment));
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
  std::free(memory);
}
