// A program of its own, since it needs the programs' `operator new`.
#include <iostream>

#include "cubesvd/base/buffer.hpp"
#include "cubesvd/base/limits.hpp"

int main() {
  using cubesvd::Count;
  constexpr Count kCap = Count{64} << 20U;
  cubesvd::cap_resident_memory(kCap);
  // Each size comes from another allocator.
  for (const Count bytes : {Count{1} << 10U, Count{1} << 16U, Count{1} << 22U}) {
    try {
      const std::vector buffers(2 * kCap / bytes, cubesvd::Buffer<char>(bytes, 'x'));
      std::cerr << buffers.size() << " buffers of " << bytes << " bytes got past the cap\n";
      return 1;
    } catch (const cubesvd::OverMemoryCap&) {
      continue;
    }
  }
}
