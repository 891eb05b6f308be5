#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cubesvd {

/// The separator that stands for an array, as JSON or Python writes it.
inline constexpr std::string_view kJsonList = "json";

/// The items of a cell, without the blank ones. Brackets around the whole are dropped, and inside
/// them an item may be quoted, as Python and PostgreSQL write it. Nothing if the list is nested, or
/// is not the JSON that it should be.
[[nodiscard]] std::optional<std::vector<std::string>> split_list(std::string_view cell,
                                                                 std::string_view separator);

/// The separator of cells that can only be lists: all like ["a", "b"], or all like <a><b>. It is
/// empty for any others.
[[nodiscard]] std::string evident_separator(const std::vector<std::string>& cells);

}  // namespace cubesvd
