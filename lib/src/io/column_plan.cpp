#include "io/column_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/roles.hpp"
#include "cubesvd/data/text.hpp"

namespace cubesvd {
namespace {

bool is_position(std::string_view text) {
  return !text.empty() && text.size() < 10 &&
         text.find_first_not_of("0123456789") == std::string::npos;
}

bool same_name(std::string_view a, std::string_view b) {
  return is_utf8(a) && is_utf8(b) && fold_case(a) == fold_case(b);
}

std::string list_columns(const RecordSource& source) {
  constexpr Count kMostListed = 50;
  const auto& columns = source.columns();
  if (std::ranges::all_of(columns, &std::string::empty))
    return fmt::format("1 to {}", columns.size());
  std::vector<std::string> names;
  for (Count i = 0; i < std::min(columns.size(), kMostListed); ++i)
    names.push_back(in_quotes(columns[i]));
  if (columns.size() > kMostListed) names.emplace_back("...");
  return fmt::format("{}", fmt::join(names, ", "));
}

std::vector<Count> recognize_taggings(const RecordSource& source, std::span<const Count> taken) {
  const auto with_role = [&](Role role) {
    std::vector<Count> found;
    for (Count i = 0; const std::string& name : source.columns()) {
      if (!name.empty() && role_of(name) == role && std::ranges::count(taken, i) == 0)
        found.push_back(i);
      ++i;
    }
    return found;
  };
  const auto users = with_role(Role::user);
  const auto items = with_role(Role::other);
  const auto tags = with_role(Role::tag);
  if (users.size() != 1 || items.size() != 1 || tags.size() != 1 ||
      with_role(Role::time).size() > 1) {
    throw DataError(fmt::format(
        "{}: the columns are {}, and not just a user, an item, a tag and a time; choose the modes "
        "with --columns A,B,C (by number with --no-header, if that row is data)",
        source.where(), list_columns(source)));
  }
  return {users[0], items[0], tags[0]};
}

std::vector<Count> find_columns(const RecordSource& source,
                                const std::vector<std::string>& wanted) {
  std::vector<Count> columns(wanted.size());
  std::ranges::transform(wanted, columns.begin(),
                         [&](const auto& name) { return find_column(source, name); });
  return columns;
}

}  // namespace

Count find_column(const RecordSource& source, const std::string& wanted) {
  const auto& columns = source.columns();
  if (const Count number = is_position(wanted) ? std::stoul(wanted) : 0;
      number >= 1 && number <= columns.size()) {
    return number - 1;
  }
  const auto matches = [&](const std::string& name) {
    return !name.empty() && same_name(name, wanted);
  };
  const auto count = std::ranges::count_if(columns, matches);
  if (count == 1) return std::ranges::find_if(columns, matches) - columns.begin();
  throw InvalidArgument(fmt::format("{}: there is {} column {}; the columns are {}", source.where(),
                                    count == 0 ? "no" : "more than one", in_quotes(wanted),
                                    list_columns(source)));
}

std::string column_name(const RecordSource& source, Count column) {
  const std::string& name = source.columns()[column];
  return name.empty() ? fmt::format("column{}", column + 1) : name;
}

ColumnPlan plan_columns(const RecordSource& source, const ColumnOptions& options) {
  ColumnPlan plan{.values = find_columns(source, options.values)};
  plan.labels = options.modes.empty() ? recognize_taggings(source, plan.values)
                                      : find_columns(source, options.modes);
  std::set<Count> used;
  for (const auto& columns : {plan.labels, plan.values}) {
    for (const Count column : columns) {
      if (used.insert(column).second) continue;
      throw InvalidArgument(
          fmt::format("the column {} is chosen twice", in_quotes(column_name(source, column))));
    }
  }
  for (const Count column : plan.labels) {
    const std::string name = column_name(source, column);
    plan.modes.push_back({name, !options.keep_case && role_of(name) == Role::tag});
  }
  if (plan.values.size() > 1) plan.modes.push_back({"measure"});
  return plan;
}

HeaderTest header_test(const ColumnOptions& options, const TableOptions& table) {
  std::vector<std::string> names = options.modes;
  names.insert(names.end(), options.values.begin(), options.values.end());
  std::erase_if(names, is_position);
  const bool wants_taggings = options.modes.empty();
  if (names.empty() && !wants_taggings) {
    if (table.has_header) return {};
    throw InvalidArgument("columns chosen by number need --header or --no-header");
  }
  return [names, wants_taggings](Record row) {
    const auto has_name = [&](const std::string& name) {
      return std::ranges::any_of(row, [&](auto field) { return same_name(field, name); });
    };
    const auto has_role = [&](Role role) { return std::ranges::count(row, role, role_of) > 0; };
    return row.size() > 1 && std::ranges::all_of(names, has_name) &&
           (!wants_taggings || (has_role(Role::user) && has_role(Role::tag)));
  };
}

}  // namespace cubesvd
