#pragma once

#include <string>
#include <string_view>

namespace cubesvd {

/// The elements of an array as the server prints it, such as `{sea,"open sky",NULL}`, as a
/// JsonList. Those of an array of several dimensions come row by row.
[[nodiscard]] std::string array_as_json_list(std::string_view array, char delimiter);

}  // namespace cubesvd
