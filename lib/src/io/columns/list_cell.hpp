#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cubesvd/io/batch_source.hpp"

namespace cubesvd {

/// The separator that stands for an array, as JSON or Python writes it.
inline constexpr std::string_view kJsonList = "json";

/// The items of a cell, without the blank ones. Brackets around the whole are dropped, and inside
/// them an item may be quoted, as Python and PostgreSQL write it. Returns nothing if the list is
/// nested, or if the separator is `kJsonList` and the cell is not an array.
[[nodiscard]] std::optional<std::vector<std::string>> split_list(std::string_view cell,
                                                                 std::string_view separator);

/// The list separator of a column, judged from a source's first batch. It is the one that the
/// source declares, or else the one that the cells show if all look like ["a", "b"] or all like
/// <a><b>. It is empty for any other column.
[[nodiscard]] std::string evident_separator(const BatchSource& source, Count position,
                                            const Column& column, Count rows);

/// Builds the cell for a list that a source has already split, under the separator `kJsonList`.
class JsonList {
 public:
  void add(std::string_view item);
  [[nodiscard]] std::string text() const { return '[' + items_ + ']'; }

 private:
  std::string items_;
};

}  // namespace cubesvd
