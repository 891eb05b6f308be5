#pragma once

#include <utf8proc.h>

#include <string_view>

namespace cubesvd {

struct CodePoint {
  /// Negative for a byte that is not UTF-8.
  utf8proc_int32_t value = -1;
  std::string_view bytes;
};

inline const utf8proc_uint8_t* as_utf8(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

/// Removes the first character of `text`, which must not be empty, and returns that character.
inline CodePoint take_code_point(std::string_view& text) {
  CodePoint point;
  const auto length =
      utf8proc_iterate(as_utf8(text), static_cast<utf8proc_ssize_t>(text.size()), &point.value);
  point.bytes = text.substr(0, length > 0 ? length : 1);
  text.remove_prefix(point.bytes.size());
  return point;
}

}  // namespace cubesvd
