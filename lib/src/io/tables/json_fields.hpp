#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "cubesvd/data/label_type.hpp"

namespace cubesvd {

/// One value of a JSON object, as the cell of a table.
struct JsonField {
  /// The key of a nested object's member is its path, such as "user.id".
  std::string_view key;
  /// Empty for null. A list is as `JsonList` writes it.
  std::string_view text;
  /// For a list, the kind of its last item that is not null, or `other` if it holds lists or
  /// objects.
  LabelType::Kind kind = LabelType::Kind::unknown;
  bool is_list = false;
};

/// Reads lines of JSON, for one thread at a time.
class JsonFieldReader {
 public:
  using Take = std::function<void(const JsonField&)>;

  JsonFieldReader();
  ~JsonFieldReader();
  JsonFieldReader(const JsonFieldReader&) = delete;
  JsonFieldReader& operator=(const JsonFieldReader&) = delete;

  /// Calls `take` with each field of the object that `line` holds. Returns what is wrong with the
  /// line, if anything is.
  [[nodiscard]] std::optional<std::string> read(std::string_view line, const Take& take);

 private:
  class Parser;
  std::unique_ptr<Parser> parser_;
};

}  // namespace cubesvd
