#include "cubesvd/base/buffer.hpp"

#include <sys/mman.h>

namespace cubesvd::detail {
namespace {

constexpr Count kHugePage = Count{2} << 20U;

std::align_val_t alignment(Count bytes) {
  return std::align_val_t{bytes >= kHugePage ? kHugePage : alignof(std::max_align_t)};
}

}  // namespace

void* allocate_buffer(Count bytes) {
  void* memory = ::operator new(bytes, alignment(bytes));
  // Only advice: where it is refused, ordinary pages serve.
  if (bytes >= kHugePage) ::madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

void free_buffer(void* memory, Count bytes) noexcept {
  ::operator delete(memory, alignment(bytes));
}

}  // namespace cubesvd::detail
