#pragma once

#include <memory>
#include <optional>

#include "io/arrow/abi.hpp"
#include "io/columns/text_buffer.hpp"

namespace cubesvd {

/// Whether the type is a list.
[[nodiscard]] bool is_arrow_list(const ArrowSchema& type);

/// Of a list, that of its items.
[[nodiscard]] LabelType label_type_of(const ArrowSchema& type);

struct ArrowCells;

/// Turns Arrow arrays into columns, and holds what they point to.
class ArrowColumn {
 public:
  /// The result is valid until the next call, and while `array` is.
  /// @param first counts from the array's own offset.
  /// @throws DataError if the type cannot be read.
  [[nodiscard]] Column read(const ArrowSchema& type, const ArrowArray& array, Count first,
                            Count rows, ColumnUse use);

 private:
  template <class Number>
  std::span<const double> numbers(const ArrowCells& cells, const Number& number);
  template <class Text>
  TextColumn spelled(const ArrowCells& cells, const Text& text);
  /// All of a dictionary, or of the items of lists.
  Column read_inner(const ArrowSchema& type, const ArrowArray& array, ColumnUse use);

  Column read_categories(const ArrowSchema& type, const ArrowCells& cells, ColumnUse use);
  Column read_lists(const ArrowSchema& type, const ArrowCells& cells);
  // Each gives nothing if the format is of another kind.
  std::optional<Column> read_times(std::string_view format, const ArrowCells& cells);
  std::optional<Column> read_decimals(std::string_view format, const ArrowCells& cells,
                                      ColumnUse use);
  std::optional<Column> read_numbers(std::string_view format, const ArrowCells& cells,
                                     ColumnUse use);

  std::vector<std::string_view> texts_;
  std::vector<std::int32_t> codes_;
  std::vector<double> numbers_;
  TextBuffer spelled_;
  std::unique_ptr<ArrowColumn> inner_;
};

}  // namespace cubesvd
