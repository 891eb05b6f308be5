#pragma once

#include <span>
#include <string>

#include "cubesvd/base/types.hpp"

namespace cubesvd {

class ByteSource {
 public:
  ByteSource() = default;
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  virtual ~ByteSource() = default;

  [[nodiscard]] virtual const std::string& name() const = 0;
  /// A bound on the whole length, against which the sizes in a header are checked.
  [[nodiscard]] virtual double most_bytes() const = 0;
  /// Fills `into`, unless the bytes end first, and returns how many there were.
  virtual Count read(std::span<char> into) = 0;
};

}  // namespace cubesvd
