#pragma once

#include <span>
#include <string>
#include <string_view>

#include "cubesvd/base/context.hpp"
#include "cubesvd/tensor/dense_tensor.hpp"
#include "io/files/byte_source.hpp"

// NumPy's .npy format.
namespace cubesvd {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

/// Reads an array of real numbers or booleans, of any byte order and either memory order.
/// @throws DataError if it is anything else, or is cut short.
[[nodiscard]] DenseTensor read_npy(ByteSource& source, const Context& context);

/// What comes before the values of an array in C order.
/// @param type NumPy's name for the numbers, such as "<f8".
[[nodiscard]] std::string npy_header(std::span<const Index> shape, std::string_view type = "<f8");

template <class T>
[[nodiscard]] std::string_view bytes_of(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

}  // namespace cubesvd
