#include "cubesvd/model/requests.hpp"

#include <algorithm>
#include <ranges>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "io/tables/table_source.hpp"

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

Request request_of(Record record, const RequestColumns& columns) {
  Request request{std::string(record[columns.user]), std::string(record[columns.item])};
  if (!columns.given) return request;
  for (const auto tag : std::views::split(record[*columns.given], '|'))
    request.given.emplace_back(tag.begin(), tag.end());
  return request;
}

}  // namespace

Result<std::vector<Request>> read_requests(const std::string& path, const Vocabularies& modes,
                                           const InputOptions& options, const Context& context) {
  const auto is_header = [&](Record row) { return find_columns(row, modes).has_value(); };
  const auto table = open_table(path, options, is_header, context);
  const std::vector<std::string_view> first(table->columns().begin(), table->columns().end());
  std::optional<RequestColumns> columns = find_columns(first, modes);
  std::vector<Request> requests;
  if (!columns) {
    if (first.size() != 2)
      throw DataError(
          table->where() +
          ": a batch needs a header with a user and an item column, or just those two columns");
    columns.emplace();
    if (!options.table.has_header) requests.push_back(request_of(first, *columns));
  }
  for (Record record = table->next_record(); !record.empty(); record = table->next_record()) {
    if (requests.size() == requests.capacity())
      context.require_memory(3.0 * sizeof(Request) * static_cast<double>(requests.size()),
                             "reading the batch", "split it");
    requests.push_back(request_of(record, *columns));
  }
  return {std::move(requests), {.notices = table->notices()}};
}

}  // namespace cubesvd
