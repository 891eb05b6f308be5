#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#include "cubesvd/base/types.hpp"

namespace cubesvd {

struct Digits {
  Index value = 0;
  Count count = 0;
};

/// The digits at the start of 8 readable bytes. A loop over them would end on a mispredicted
/// branch, which is most of the time that reading a file of indices takes.
[[nodiscard]] inline Digits leading_digits(const char* text) {
  constexpr std::uint64_t kEachByte = 0x0101010101010101U;
  std::uint64_t word = 0;
  std::memcpy(&word, text, sizeof word);
  if constexpr (std::endian::native == std::endian::big) word = __builtin_bswap64(word);
  word ^= '0' * kEachByte;
  const Count count =
      std::countr_zero((word | (word + (0x80 - 10) * kEachByte)) & 0x80 * kEachByte) / 8;
  if (count == 0) return {};
  // Neighbours are joined: into numbers of two digits, of four, and of eight.
  word <<= 64 - 8 * count;
  word = (word * 10 + (word >> 8U)) & 0x00ff00ff00ff00ffU;
  word = (word * 100 + (word >> 16U)) & 0x0000ffff0000ffffU;
  return {static_cast<Index>(word * 10'000 + (word >> 32U)), count};
}

}  // namespace cubesvd
