#pragma once

#include <string>
#include <string_view>

namespace cubesvd {

/// Converts an array as the server prints it, such as `{sea,"open sky",NULL}`, to a JsonList. An
/// array of several dimensions is flattened in row-major order.
[[nodiscard]] std::string array_as_json_list(std::string_view array, char delimiter);

}  // namespace cubesvd
