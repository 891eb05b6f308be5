#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "cubesvd/base/types.hpp"
#include "cubesvd/data/label_type.hpp"

// The way into the library for any table: its rows in batches, as typed columns.
namespace cubesvd {

/// UTF-8 cells. A blank one is missing.
struct TextColumn {
  std::span<const std::string_view> cells;
};

/// Texts that repeat, as positions in a dictionary. A negative code is missing.
struct CategoryColumn {
  std::span<const std::string_view> dictionary;
  std::span<const std::int32_t> codes;
};

/// NaN is missing.
struct NumberColumn {
  std::span<const double> values;
};

/// Unix seconds. NaN is missing.
struct TimeColumn {
  std::span<const double> seconds;
  /// If false, they count as if a local clock were in UTC, and the input's `time_zone` applies.
  bool has_zone = true;
};

using Column = std::variant<TextColumn, CategoryColumn, NumberColumn, TimeColumn>;

enum class ColumnUse { labels, values, times };

/// A source may answer with a column of any type. The use lets it choose the one that loses
/// nothing, such as text for a 64-bit id.
struct ColumnRequest {
  Count position = 0;
  ColumnUse use = ColumnUse::labels;
};

struct ColumnBatch {
  Count rows = 0;
  /// One for each request, each with `rows` cells.
  std::vector<Column> columns;
};

/// Rows under named columns, wherever they come from.
class BatchSource {
 public:
  BatchSource() = default;
  BatchSource(const BatchSource&) = delete;
  BatchSource& operator=(const BatchSource&) = delete;
  virtual ~BatchSource() = default;

  /// For messages, such as a file's name.
  [[nodiscard]] virtual std::string name() const = 0;

  /// A column without a name has an empty one.
  [[nodiscard]] virtual const std::vector<std::string>& columns() const = 0;

  /// The next rows, which are valid until the next call. There are none at the end. Each call has
  /// the same requests.
  [[nodiscard]] virtual ColumnBatch next(std::span<const ColumnRequest> requests) = 0;

  /// Where a row of the last batch starts, such as "posts.csv:812".
  [[nodiscard]] virtual std::string where(Count row) const = 0;

  /// About how many rows there are in all, or 0 if that is not known. It is asked after each batch.
  [[nodiscard]] virtual Count expected_rows() const { return 0; }
  /// Where the columns are named.
  [[nodiscard]] virtual std::string where_header() const { return name(); }

  /// What "1,234" and "1.234" in text are taken to use, unless other numbers show otherwise.
  [[nodiscard]] virtual char decimal_mark() const { return '.'; }

  /// If a column is known to hold lists, their separator, as a ListColumn takes it.
  [[nodiscard]] virtual std::string list_separator(Count /*position*/) const { return {}; }
  /// The type of a column, or of its lists' items. It may be unknown until the
  /// first batch has been read. If it is ordered, the column's dictionary has that order.
  [[nodiscard]] virtual LabelType type(Count /*position*/) const { return {}; }
  /// What the user should be told of the rows so far.
  [[nodiscard]] virtual std::vector<std::string> notices() const { return {}; }
};

}  // namespace cubesvd
