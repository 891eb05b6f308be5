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

/// Parses the decimal digits at the start of `text`, up to 8 of them. All 8 bytes must be readable.
/// The bytes are processed together in one 64-bit word (SWAR), because a loop over them would end
/// on a mispredicted branch, and that would dominate the time to read a file of indices.
[[nodiscard]] inline Digits leading_digits(const char* text) {
  constexpr std::uint64_t kEachByte = 0x0101010101010101U;
  std::uint64_t word = 0;
  std::memcpy(&word, text, sizeof word);
  if constexpr (std::endian::native == std::endian::big) word = __builtin_bswap64(word);
  // Each digit becomes its value, 0 to 9, and any other byte becomes 10 or more.
  word ^= '0' * kEachByte;
  // Adding 0x80 - 10 sets the top bit of a byte from 10 up, unless that bit was set already.
  const std::uint64_t non_digits = (word | (word + (0x80 - 10) * kEachByte)) & (0x80 * kEachByte);
  const Count count = std::countr_zero(non_digits) / 8;
  if (count == 0) return {};
  // Shift out the bytes after the digits. Then combine adjacent digits into numbers of two digits,
  // those into numbers of four, and those into one number of eight.
  word <<= 64 - 8 * count;
  word = (word * 10 + (word >> 8U)) & 0x00ff00ff00ff00ffU;
  word = (word * 100 + (word >> 16U)) & 0x0000ffff0000ffffU;
  return {static_cast<Index>(word * 10'000 + (word >> 32U)), count};
}

}  // namespace cubesvd
