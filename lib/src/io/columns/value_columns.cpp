#include "io/columns/value_columns.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/roles.hpp"
#include "cubesvd/data/text.hpp"
#include "io/columns/total_rows.hpp"
#include "io/columns/value_parser.hpp"

namespace cubesvd {
namespace {

bool is_pattern_for(const BatchSource& source, const std::string& wanted) {
  return is_pattern(wanted) && !has_column(source, wanted);
}

// Only * is special, since the names of columns often hold brackets and question marks.
bool matches_pattern(std::string_view name, std::string_view pattern) {
  const Count star = pattern.find('*');
  if (star == std::string_view::npos) return name == pattern;
  if (!name.starts_with(pattern.substr(0, star))) return false;
  name.remove_prefix(star);
  pattern.remove_prefix(star + 1);
  for (Count next = pattern.find('*'); next != std::string_view::npos; next = pattern.find('*')) {
    const Count found = name.find(pattern.substr(0, next));
    if (found == std::string_view::npos) return false;
    name.remove_prefix(found + next);
    pattern.remove_prefix(next + 1);
  }
  return name.ends_with(pattern);
}

bool may_hold_numbers(const BatchSource& source, Count column) {
  using enum LabelType::Kind;
  const LabelType::Kind kind = source.type(column).kind;
  return source.list_separator(column).empty() &&
         (kind == unknown || kind == text || kind == integer || kind == real || kind == decimal);
}

// A few cells that are not numbers do not make a column text. They are reported as errors later.
bool holds_mostly_numbers(const Column& column, Count rows) {
  constexpr Count kCellsToSee = 200;
  Count numbers = 0;
  Count others = 0;
  std::string scratch;
  for (Count row = 0; row < rows && numbers + others < kCellsToSee; ++row) {
    const std::string_view cell = cell_text(column, row, scratch);
    if (is_missing_value(cell)) continue;
    // Laboratories write "<0.5" for a value below a limit, and spreadsheets write "-".
    if (looks_like_value(cell.substr(cell.starts_with('<') ? 1 : 0)) || cell == "-") {
      ++numbers;
    } else {
      ++others;
    }
  }
  return numbers >= others;
}

// pandas and R write their row numbers in a column without a name.
bool is_unnamed_index(const BatchSource& source, Count column) {
  const std::vector<std::string>& names = source.columns();
  const bool has_header = !names[0].empty() || (names.size() > 2 && !names[1].empty());
  return (has_header && names[column].empty()) || names[column] == "Unnamed: 0" ||
         names[column] == "__index_level_0__";
}

std::string describe_columns_briefly(const BatchSource& source, std::vector<Count> columns) {
  constexpr Count kMostListed = 6;
  std::ranges::sort(columns);
  std::string text;
  for (Count i = 0; i < std::min(columns.size(), kMostListed); ++i)
    text += (i > 0 ? ", " : "") + in_quotes(column_name(source, columns[i]));
  if (columns.size() > kMostListed)
    text += fmt::format(" and {} more", columns.size() - kMostListed);
  return text;
}

}  // namespace

bool has_value_pattern(const BatchSource& source, const ColumnOptions& options) {
  return std::ranges::any_of(options.values,
                             [&](const std::string& name) { return is_pattern_for(source, name); });
}

bool is_wide_table(const BatchSource& source, const ColumnOptions& options) {
  if (!options.modes.empty() || options.are_taggings) return false;
  const auto has_role = [&](Role role) {
    return std::ranges::count(source.columns(), role, role_of) > 0;
  };
  return has_value_pattern(source, options) ||
         (options.values.size() > 1 && !(has_role(Role::user) && has_role(Role::tag)));
}

std::vector<Count> named_value_columns(const BatchSource& source, const ColumnOptions& options) {
  std::vector<std::string> names = options.values;
  std::erase_if(names, [&](const std::string& name) { return is_pattern_for(source, name); });
  return find_columns(source, names);
}

void find_value_candidates(const BatchSource& source, const ColumnOptions& options,
                           ColumnPlan& plan) {
  std::vector is_taken(source.columns().size(), false);
  for (const auto& columns : {plan.labels, plan.values}) {
    for (const Count column : columns) is_taken[column] = true;
  }
  if (plan.time) is_taken[*plan.time] = true;
  for (const std::string& pattern : options.values) {
    if (!is_pattern_for(source, pattern)) continue;
    if (options.are_taggings) throw InvalidArgument("taggings can have only one column of values");
    const Count before = plan.candidates.size();
    for (Count column = 0; column < is_taken.size(); ++column) {
      if (is_taken[column] || is_unnamed_index(source, column) ||
          !matches_pattern(fold_case(column_name(source, column)), fold_case(pattern)) ||
          !may_hold_numbers(source, column))
        continue;
      if (pattern == "*" && means_total(column_name(source, column))) {
        plan.notices.push_back(
            fmt::format("left out the column of totals {}; name it in `value` to read it",
                        in_quotes(column_name(source, column))));
        continue;
      }
      plan.candidates.push_back(column);
      is_taken[column] = true;
    }
    if (plan.candidates.size() == before)
      throw InvalidArgument(
          fmt::format("{}: no further column of numbers matches {}; the columns are {}",
                      source.where_header(), in_quotes(pattern), list_columns(source)));
  }
  // Sort by name, so that files with their columns in different orders give the same plan.
  std::ranges::sort(plan.candidates, {},
                    [&](Count column) { return fold_case(column_name(source, column)); });
}

std::vector<bool> take_numeric_candidates(const BatchSource& source, std::span<const Column> cells,
                                          Count rows, ColumnPlan& plan) {
  std::vector<bool> is_taken;
  std::vector<Count> texts;
  for (Count i = 0; i < plan.candidates.size(); ++i) {
    const Count column = plan.candidates[i];
    const bool is_numeric =
        may_hold_numbers(source, column) && holds_mostly_numbers(cells[i], rows);
    if (is_numeric) {
      plan.values.push_back(column);
    } else {
      texts.push_back(column);
    }
    is_taken.push_back(is_numeric);
  }
  if (plan.values.empty())
    throw DataError(fmt::format("{}: there are no numbers in {}, so `value` has no column",
                                source.where_header(), describe_columns_briefly(source, texts)));
  std::string notice = "the values are in " + describe_columns_briefly(source, plan.values);
  if (!texts.empty())
    notice += fmt::format("; there are no numbers in {}", describe_columns_briefly(source, texts));
  plan.notices.push_back(std::move(notice));
  add_measure_mode(source, plan);
  return is_taken;
}

void add_measure_mode(const BatchSource& source, ColumnPlan& plan) {
  if (plan.values.size() < 2) return;
  plan.modes.push_back({kMeasureMode});
  for (const Count column : plan.values) plan.measures.push_back(column_name(source, column));
}

}  // namespace cubesvd
