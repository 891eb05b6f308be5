#include "io/tables/header_test.hpp"

#include <algorithm>

#include "cubesvd/base/error.hpp"
#include "io/columns/value_columns.hpp"

namespace cubesvd {
namespace {

bool has_names(Record row, const std::vector<std::string>& names) {
  return row.size() > 1 && std::ranges::all_of(names, [&](const std::string& name) {
           return std::ranges::any_of(row, [&](auto field) { return same_name(field, name); });
         });
}

}  // namespace

bool names_taggings(Record row) {
  return std::ranges::count(row, Role::user, role_of) > 0 &&
         std::ranges::count(row, Role::tag, role_of) > 0;
}

HeaderTest header_test(const InputOptions& options, const ModelColumns* model,
                       std::span<const ConstantColumn> keys) {
  const auto is_not_in_header = [&](const std::string& name) {
    return is_position(name) || is_pattern(name) ||
           std::ranges::any_of(keys, [&](const auto& key) { return same_name(key.name, name); });
  };
  const ColumnOptions& columns = options.columns;
  std::vector<std::string> names = columns.modes;
  names.insert(names.end(), columns.values.begin(), columns.values.end());
  std::erase_if(names, is_not_in_header);
  if (!columns.modes.empty()) {
    if (!names.empty()) return [names](Record row) { return has_names(row, names); };
    if (options.table.has_header || std::ranges::none_of(columns.modes, is_position)) return {};
    throw InvalidArgument("columns chosen by number need `header` or `no-header`");
  }
  if (model == nullptr)
    return [names](Record row) { return has_names(row, names) && names_taggings(row); };

  std::vector<std::string> modes =
      model->schema.columns ? model->schema.columns->modes : names_of(model->modes);
  std::erase_if(modes, is_not_in_header);
  if (modes.empty()) return names_taggings;
  return [modes](Record row) { return has_names(row, modes) || names_taggings(row); };
}

}  // namespace cubesvd
