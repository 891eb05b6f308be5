#include "cubesvd/model/requests.hpp"

#include <algorithm>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "io/columns/list_cell.hpp"
#include "io/tables/open_table.hpp"

namespace cubesvd {
namespace {

struct RequestColumns {
  Count user = 0;
  Count item = 1;
  std::optional<Count> given;
};

// Nothing if `names` are not a header.
std::optional<RequestColumns> find_columns(Record names, const Vocabularies& modes) {
  const std::array order = tagging_order(names_of(modes));
  std::optional<Count> user;
  std::optional<Count> item;
  std::optional<Count> given;
  std::vector<Count> others;
  std::vector<std::string> other_names;
  for (Count i = 0; i < names.size(); ++i) {
    const std::string name = fold_case(names[i]);
    if (name == fold_case(modes[order[kUser]].name()) || role_of(name) == Role::user) {
      user = i;
    } else if (name == fold_case(modes[order[kItem]].name()) || name == "item") {
      item = i;
    } else if (name == "given") {
      given = i;
    } else if (!name.empty() && (role_of(name) == Role::other || role_of(name) == Role::term)) {
      others.push_back(i);
      other_names.push_back(name);
    }
  }
  if (const auto other = item ? std::nullopt : find_item(other_names)) item = others[*other];
  if (!user || !item) return std::nullopt;
  return RequestColumns{*user, *item, given};
}

// The cells are those of the user, the item and perhaps the given tags.
Request request_of(Record cells, std::string_view separator) {
  Request request{std::string(cells[0]), std::string(cells[1])};
  if (cells.size() > 2)
    request.given = split_list(cells[2], separator).value_or(std::vector<std::string>{});
  return request;
}

}  // namespace

Result<std::vector<Request>> read_requests(const std::string& path, const Vocabularies& modes,
                                           const InputOptions& options, const Context& context) {
  const auto is_header = [&](Record row) { return find_columns(row, modes).has_value(); };
  const OpenTable table(path, options, is_header, context);
  const BatchSource& rows = table.rows();
  const std::vector<std::string_view> first(rows.columns().begin(), rows.columns().end());
  std::optional<RequestColumns> columns = find_columns(first, modes);
  std::vector<Request> requests;
  if (!columns) {
    if (first.size() != 2 || !table.is_delimited())
      throw DataError(
          rows.where_header() +
          ": a batch needs a header with a user and an item column, or just those two columns");
    columns.emplace();
    if (!options.table.has_header) requests.push_back(request_of(first, {}));
  }
  std::vector positions{columns->user, columns->item};
  if (columns->given) positions.push_back(*columns->given);
  const std::string declared = rows.list_separator(positions.back());
  table.visit_rows(positions, [&](Record cells, const Row& /*row*/) {
    if (requests.size() == requests.capacity())
      context.require_memory(3.0 * sizeof(Request) * static_cast<double>(requests.size()),
                             "reading the batch", "split it");
    requests.push_back(request_of(cells, declared.empty() ? "|" : declared.c_str()));
  });
  return {std::move(requests), {.notices = rows.notices()}};
}

}  // namespace cubesvd
