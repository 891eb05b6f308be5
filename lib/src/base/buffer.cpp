#include "cubesvd/base/buffer.hpp"

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <new>

#include "cubesvd/base/limits.hpp"

// Large arrays use mmap and munmap directly. malloc would keep freed ones in its heap, which can
// double the peak memory.
namespace cubesvd::detail {
namespace {

constexpr Count kHugePage = Count{2} << 20U;

// Arrays of a page or more start on a cache line, so that a matrix row spans the fewest lines.
std::align_val_t alignment_for(Count bytes) {
  constexpr Count kPage = 4096;
  constexpr Count kCacheLine = 64;
  return std::align_val_t{bytes < kPage ? alignof(std::max_align_t) : kCacheLine};
}

Count round_up_to_huge_page(Count bytes) { return (bytes + kHugePage - 1) / kHugePage * kHugePage; }

}  // namespace

void* allocate_buffer(Count bytes) {
  if (bytes < kHugePage) return ::operator new(bytes, alignment_for(bytes));
  admit_allocation(bytes);
  const Count size = round_up_to_huge_page(bytes);
  // mmap aligns only to ordinary pages, so map one huge page too many and trim both ends.
  void* mapped =
      ::mmap(nullptr, size + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  const auto address = reinterpret_cast<std::uintptr_t>(mapped);
  const Count lead = round_up_to_huge_page(address) - address;
  char* aligned = static_cast<char*>(mapped) + lead;
  if (lead > 0) ::munmap(mapped, lead);
  ::munmap(aligned + size, kHugePage - lead);
  // This is only a hint. If the kernel refuses it, the array uses ordinary pages.
  ::madvise(aligned, size, MADV_HUGEPAGE);
  return aligned;
}

void free_buffer(void* memory, Count bytes) noexcept {
  if (bytes < kHugePage) return ::operator delete(memory, alignment_for(bytes));
  ::munmap(memory, round_up_to_huge_page(bytes));
}

}  // namespace cubesvd::detail
