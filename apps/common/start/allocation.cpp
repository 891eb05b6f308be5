// Holds all of a program's allocations to `--memory`, those of other libraries included.
#include <cstdlib>
#include <new>

#include "cubesvd/base/limits.hpp"

void* operator new(std::size_t bytes) {
  // To ask the kernel costs microseconds, so small allocations are admitted together.
  constexpr std::size_t kBytesPerCheck = std::size_t{1} << 20U;
  thread_local std::size_t unchecked = 0;
  unchecked += bytes;
  if (bytes >= kBytesPerCheck || unchecked >= kBytesPerCheck) {
    unchecked = 0;
    cubesvd::admit_allocation(bytes);
  }
  void* memory = std::malloc(bytes == 0 ? 1 : bytes);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }
