#pragma once

#include <map>
#include <vector>

#include "cubesvd/data/vocabulary.hpp"
#include "cubesvd/io/batch_source.hpp"
#include "cubesvd/io/input_options.hpp"

namespace cubesvd {

/// How a field of the table holds its labels. If no member is set, the whole field is one label.
struct FieldKind {
  /// Not empty if the field is a list of labels.
  std::string separator;
  /// The field is a text, and its words are the labels.
  bool is_text = false;
  /// The field is a time, which is binned by each of these units. Each unit gives a mode.
  std::vector<TimeUnit> units;

  [[nodiscard]] Count modes() const { return std::max<Count>(units.size(), 1); }
  bool operator==(const FieldKind&) const = default;
};

/// The user's choice of columns, as positions in one source.
struct ColumnPlan {
  /// The positions of the columns that hold labels.
  std::vector<Count> labels;
  /// One for each of `labels`.
  std::vector<FieldKind> kinds;
  /// The positions of the columns that hold values.
  std::vector<Count> values;
  /// The columns that a `value` pattern matches. The first batch shows which of them are numeric.
  std::vector<Count> candidates;
  std::optional<Count> time;
  /// The modes that `labels` give, in order, and a last one for `measures` if there are any.
  std::vector<ModeSpec> modes;
  /// Several columns of values form a mode of their own. These are its labels, one per column.
  std::vector<std::string> measures;
  std::vector<std::string> notices;
  /// The positions of the columns of lists whose separator the user has given.
  std::vector<Count> given_lists;

  /// The first of the modes that the column `labels[i]` gives.
  [[nodiscard]] Count first_mode(Count i) const {
    Count mode = 0;
    for (Count before = 0; before < i; ++before) mode += kinds[before].modes();
    return mode;
  }
};

/// Resolves the columns that `options` choose to their positions in `source`.
/// @throws DataError, listing the columns, if none are chosen and the table holds no taggings.
/// @throws InvalidArgument if a chosen column is not there, or is chosen twice.
[[nodiscard]] ColumnPlan plan_columns(const BatchSource& source, const ColumnOptions& options);

/// `options` as a Schema stores them: every choice that was inferred is made explicit.
[[nodiscard]] ColumnOptions resolved(const BatchSource& source, ColumnOptions options,
                                     const ColumnPlan& plan);

/// The kind of each column that holds lists, words or binned times, by position. Any such column
/// that is not yet in `plan.labels` is appended to it.
[[nodiscard]] std::map<Count, FieldKind> plan_fields(const BatchSource& source,
                                                     const ColumnOptions& options,
                                                     ColumnPlan& plan);

/// Sets `plan.time`, unless it is set, to the column whose name suggests timestamps.
/// @throws DataError if there are several.
void find_time_column(const BatchSource& source, ColumnPlan& plan);

/// @throws InvalidArgument if a column has two uses.
void require_distinct(const BatchSource& source, const ColumnPlan& plan);

/// Finds the item of taggings among `columns`, by its name. Nothing if the names leave a doubt.
[[nodiscard]] std::optional<Count> item_column(const BatchSource& source,
                                               const std::vector<Count>& columns);

/// Whether `text` refers to a column by number, and not by name.
[[nodiscard]] bool is_position(std::string_view text);

/// Whether two column names are equal, ignoring letter case.
[[nodiscard]] bool same_name(std::string_view a, std::string_view b);

[[nodiscard]] bool has_column(const BatchSource& source, std::string_view name);

/// The first column names, quoted, for a message. It gives "1 to N" if no column has a name.
[[nodiscard]] std::string list_columns(const BatchSource& source);

/// The position of the column with this name or number.
[[nodiscard]] Count find_column(const BatchSource& source, const std::string& wanted);

[[nodiscard]] std::vector<Count> find_columns(const BatchSource& source,
                                              const std::vector<std::string>& wanted);

/// The column's name, or one such as "column3" if it has none.
[[nodiscard]] std::string column_name(const BatchSource& source, Count column);

}  // namespace cubesvd
