#pragma once

#include <functional>
#include <optional>
#include <string>

#include "cubesvd/data/label_type.hpp"

namespace cubesvd {

/// One value of a JSON object, as the cell of a table.
struct JsonField {
  /// That of a nested object's member is its path, such as "user.id".
  std::string_view key;
  /// Empty for null. A list is as `JsonList` writes it.
  std::string_view text;
  /// Of a list, that of its last item. It is `other` if a list holds more than plain values.
  LabelType::Kind kind = LabelType::Kind::unknown;
  bool is_list = false;
};

/// Calls `take` with each field of the object that `line` holds. Returns what is wrong with the
/// line, if anything is.
[[nodiscard]] std::optional<std::string> read_json_fields(
    std::string_view line, const std::function<void(const JsonField&)>& take);

}  // namespace cubesvd
