#pragma once

#include <memory>
#include <optional>

#include "io/arrow/abi.hpp"
#include "io/columns/text_buffer.hpp"

namespace cubesvd {

/// Whether the type is a list.
[[nodiscard]] bool is_arrow_list(const ArrowSchema& type);

/// The type of a column's labels. For a list, it is the type of the items.
[[nodiscard]] LabelType label_type_of(const ArrowSchema& type);

struct ArrowCells;

/// Converts Arrow arrays to columns, and owns any converted cells that the columns point to.
class ArrowColumn {
 public:
  /// The result is valid until the next call, and while `array` is.
  /// @param first the first row, counted from the array's own offset.
  /// @throws DataError if the type cannot be read.
  [[nodiscard]] Column read(const ArrowSchema& type, const ArrowArray& array, Count first,
                            Count rows, ColumnUse use);

 private:
  /// `number(row)` for each row, with NaN for a null.
  template <class Number>
  std::span<const double> numbers(const ArrowCells& cells, const Number& number);
  /// `text(row)` for each row, with "" for a null.
  template <class Text>
  TextColumn spelled(const ArrowCells& cells, const Text& text);
  /// Reads a whole child array: a dictionary, or the items of lists.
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
