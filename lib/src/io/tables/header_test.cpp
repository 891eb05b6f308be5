#include "io/tables/header_test.hpp"

#include <algorithm>

#include "cubesvd/base/error.hpp"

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

HeaderTest header_test(const InputOptions& options, const ModelColumns* model) {
  const ColumnOptions& columns = options.columns;
  std::vector<std::string> names = columns.modes;
  names.insert(names.end(), columns.values.begin(), columns.values.end());
  std::erase_if(names, is_position);
  if (!columns.modes.empty()) {
    if (!names.empty()) return [names](Record row) { return has_names(row, names); };
    if (options.table.has_header) return {};
    throw InvalidArgument("columns chosen by number need `header` or `no-header`");
  }
  if (model == nullptr)
    return [names](Record row) { return has_names(row, names) && names_taggings(row); };

  std::vector<std::string> modes =
      model->schema.columns ? model->schema.columns->modes : names_of(model->modes);
  std::erase_if(modes, is_position);
  if (modes.empty()) return names_taggings;
  return [modes](Record row) { return has_names(row, modes) || names_taggings(row); };
}

}  // namespace cubesvd
