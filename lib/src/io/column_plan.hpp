#pragma once

#include <vector>

#include "cubesvd/data/vocabulary.hpp"
#include "cubesvd/io/input_options.hpp"
#include "io/table_layout.hpp"

namespace cubesvd {

/// How a cell holds its labels. With none of these set, it is one label.
struct CellKind {
  std::string separator;
  bool is_text = false;
  std::optional<TimeUnit> unit;

  bool operator==(const CellKind&) const = default;
};

/// The user's choice of columns, as positions in the records of one source.
struct ColumnPlan {
  std::vector<Count> labels;
  /// One for each of `labels`.
  std::vector<CellKind> kinds;
  std::vector<Count> values;
  std::optional<Count> time;
  /// One for each of `labels`, and one more if there are several `values`.
  std::vector<ModeSpec> modes;
};

/// @throws DataError, listing the columns, if none are chosen and they are not those of taggings.
/// @throws InvalidArgument if a chosen column is not there, or is chosen twice.
[[nodiscard]] ColumnPlan plan_columns(const RecordSource& source, const ColumnOptions& options);

/// Passes the header that `options` speak of. It is empty if they go by number alone.
/// @throws InvalidArgument if they do, and `table` does not say whether there is a header.
[[nodiscard]] HeaderTest header_test(const ColumnOptions& options, const TableOptions& table);

/// The position of the column with this name or number.
[[nodiscard]] Count find_column(const RecordSource& source, const std::string& wanted);

/// Its name, or "column3" if it has none.
[[nodiscard]] std::string column_name(const RecordSource& source, Count column);

}  // namespace cubesvd
