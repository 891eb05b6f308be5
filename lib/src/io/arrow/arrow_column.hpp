#pragma once

#include <memory>

#include "io/arrow/abi.hpp"
#include "io/columns/text_buffer.hpp"

namespace cubesvd {

/// Whether the type is a list.
[[nodiscard]] bool is_arrow_list(const ArrowSchema& type);

/// Turns Arrow arrays into columns, and holds what they point to.
class ArrowColumn {
 public:
  /// The result is valid until the next call, and while `array` is.
  /// @param first counts from the array's own offset.
  /// @throws DataError if the type cannot be read.
  [[nodiscard]] Column read(const ArrowSchema& type, const ArrowArray& array, Count first,
                            Count rows, ColumnUse use);

 private:
  std::vector<std::string_view> texts_;
  std::vector<std::int32_t> codes_;
  std::vector<double> numbers_;
  TextBuffer spelled_;
  std::unique_ptr<ArrowColumn> inner_;
};

}  // namespace cubesvd
