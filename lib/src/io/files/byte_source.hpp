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
  /// An upper bound on the total length, against which the sizes in a header are checked.
  [[nodiscard]] virtual double most_bytes() const = 0;
  /// Fills `into`, unless the input ends first, and returns the number of bytes read.
  virtual Count read(std::span<char> into) = 0;
};

}  // namespace cubesvd
