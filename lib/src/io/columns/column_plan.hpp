#pragma once

#include <map>
#include <vector>

#include "cubesvd/data/vocabulary.hpp"
#include "cubesvd/io/batch_source.hpp"
#include "cubesvd/io/input_options.hpp"

namespace cubesvd {

/// How a cell holds its labels. With none of these set, it is one label.
struct CellKind {
  std::string separator;
  bool is_text = false;
  /// Each gives a mode.
  std::vector<TimeUnit> units;

  [[nodiscard]] Count modes() const { return std::max<Count>(units.size(), 1); }
  bool operator==(const CellKind&) const = default;
};

/// The user's choice of columns, as positions in one source.
struct ColumnPlan {
  std::vector<Count> labels;
  /// One for each of `labels`.
  std::vector<CellKind> kinds;
  std::vector<Count> values;
  /// The columns that a pattern matches. Only the first batch shows which of them hold values.
  std::vector<Count> candidates;
  std::optional<Count> time;
  /// Those of each of `labels`, and one more if there are `measures`.
  std::vector<ModeSpec> modes;
  /// Where the values are a mode, the label of each.
  std::vector<std::string> measures;
  std::vector<std::string> notices;
  /// The columns of `labels` whose separator the user has given.
  std::vector<Count> given_lists;
};

/// @throws DataError, listing the columns, if none are chosen and they are not those of taggings.
/// @throws InvalidArgument if a chosen column is not there, or is chosen twice.
[[nodiscard]] ColumnPlan plan_columns(const BatchSource& source, const ColumnOptions& options);

/// `options` as a Schema keeps them, with nothing left to recognise.
[[nodiscard]] ColumnOptions resolved(const BatchSource& source, ColumnOptions options,
                                     const ColumnPlan& plan);

/// The columns whose cells are more than a label. Those that are not yet modes become the last.
[[nodiscard]] std::map<Count, CellKind> plan_cells(const BatchSource& source,
                                                   const ColumnOptions& options, ColumnPlan& plan);

/// Takes the column that is named like one of timestamps, unless `plan` has one.
/// @throws DataError if there are several.
void find_time_column(const BatchSource& source, ColumnPlan& plan);

/// @throws InvalidArgument if a column has two uses.
void require_distinct(const BatchSource& source, const ColumnPlan& plan);

/// The one of `columns` that is the item of taggings, if their names leave no doubt.
[[nodiscard]] std::optional<Count> item_column(const BatchSource& source,
                                               const std::vector<Count>& columns);

/// Whether a column is given by its number.
[[nodiscard]] bool is_position(std::string_view text);

[[nodiscard]] bool same_name(std::string_view a, std::string_view b);

[[nodiscard]] bool has_column(const BatchSource& source, std::string_view name);

/// For a message.
[[nodiscard]] std::string list_columns(const BatchSource& source);

/// The position of the column with this name or number.
[[nodiscard]] Count find_column(const BatchSource& source, const std::string& wanted);

[[nodiscard]] std::vector<Count> find_columns(const BatchSource& source,
                                              const std::vector<std::string>& wanted);

/// Its name, or "column3" if it has none.
[[nodiscard]] std::string column_name(const BatchSource& source, Count column);

}  // namespace cubesvd
