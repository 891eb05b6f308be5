#include "cubesvd/base/buffer.hpp"

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <new>

#include "cubesvd/base/limits.hpp"

// Large arrays go straight to and from the system. malloc would keep freed ones in its heap, which
// can double the peak.
namespace cubesvd::detail {
namespace {

constexpr Count kHugePage = Count{2} << 20U;

// A row of a matrix then lies on no more cache lines than it must.
std::align_val_t alignment_for(Count bytes) {
  constexpr Count kPage = 4096;
  constexpr Count kCacheLine = 64;
  return std::align_val_t{bytes < kPage ? alignof(std::max_align_t) : kCacheLine};
}

Count in_huge_pages(Count bytes) { return (bytes + kHugePage - 1) / kHugePage * kHugePage; }

}  // namespace

void* allocate_buffer(Count bytes) {
  if (bytes < kHugePage) return ::operator new(bytes, alignment_for(bytes));
  admit_allocation(bytes);
  const Count size = in_huge_pages(bytes);
  void* mapped =
      ::mmap(nullptr, size + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  const auto address = reinterpret_cast<std::uintptr_t>(mapped);
  const Count lead = in_huge_pages(address) - address;
  char* aligned = static_cast<char*>(mapped) + lead;
  if (lead > 0) ::munmap(mapped, lead);
  ::munmap(aligned + size, kHugePage - lead);
  // Only advice: where it is refused, ordinary pages serve.
  ::madvise(aligned, size, MADV_HUGEPAGE);
  return aligned;
}

void free_buffer(void* memory, Count bytes) noexcept {
  if (bytes < kHugePage) return ::operator delete(memory, alignment_for(bytes));
  ::munmap(memory, in_huge_pages(bytes));
}

}  // namespace cubesvd::detail
