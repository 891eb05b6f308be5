#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "cubesvd/base/types.hpp"
#include "cubesvd/data/label_type.hpp"

// The interface through which the library reads any table: batches of rows, as typed columns.
namespace cubesvd {

/// UTF-8 cells. A blank one is missing.
struct TextColumn {
  std::span<const std::string_view> cells;
};

/// Dictionary-encoded text: each code is a position in `dictionary`. A negative code is missing.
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
  /// If false, `seconds` are local clock times, counted as if the clock were in UTC, and the
  /// input's `time_zone` applies.
  bool has_zone = true;
};

using Column = std::variant<TextColumn, CategoryColumn, NumberColumn, TimeColumn>;

enum class ColumnUse { labels, values, times };

/// Asks for one column. A source may answer with any type of column. `use` lets the source choose a
/// type that loses nothing, such as text for a 64-bit id.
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

  /// The names of the columns. An unnamed column has an empty name.
  [[nodiscard]] virtual const std::vector<std::string>& columns() const = 0;

  /// The next batch, which stays valid until the next call. At the end of the table it has no rows.
  /// Every call passes the same `requests`.
  [[nodiscard]] virtual ColumnBatch next(std::span<const ColumnRequest> requests) = 0;

  /// Where a row of the last batch starts, such as "posts.csv:812".
  [[nodiscard]] virtual std::string where(Count row) const = 0;

  /// An estimate of the total number of rows, or 0 if unknown. It is called after each batch.
  [[nodiscard]] virtual Count expected_rows() const { return 0; }
  /// The location of the header, for messages.
  [[nodiscard]] virtual std::string where_header() const { return name(); }

  /// The decimal mark to assume for ambiguous text such as "1,234" or "1.234", unless other numbers
  /// show which mark is in use.
  [[nodiscard]] virtual char decimal_mark() const { return '.'; }

  /// If a column is known to hold lists, their separator, as a ListColumn takes it.
  [[nodiscard]] virtual std::string list_separator(Count /*position*/) const { return {}; }
  /// The type of a column, or for a column of lists the type of the items. It may be unknown until
  /// the first batch has been read. For an ordered type, the column's dictionary gives the order.
  [[nodiscard]] virtual LabelType type(Count /*position*/) const { return {}; }
  /// Notices for the user about the rows read so far.
  [[nodiscard]] virtual std::vector<std::string> notices() const { return {}; }
};

}  // namespace cubesvd
