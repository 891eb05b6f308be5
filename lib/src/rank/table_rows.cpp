#include "rank/table_rows.hpp"

#include <algorithm>

#include "cubesvd/base/checked.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/data/value_scale.hpp"
#include "decomp/completion/hold_out.hpp"

namespace cubesvd {
namespace {

bool holds_lists(const Vocabulary& mode, const Schema& schema) {
  const Role role = role_of(mode.name());
  if (mode.spec().words || role == Role::tag || role == Role::term) return true;
  return schema.columns &&
         std::ranges::count(schema.columns->lists, mode.name(), &ListColumn::column) > 0;
}

std::optional<Mode> together_mode(const Vocabularies& modes, const Schema& schema,
                                  const Settings& options) {
  if (const auto option = options.find("together"); option != options.end()) {
    const auto* names = std::get_if<std::vector<std::string>>(&option->second);
    if (names == nullptr || names->empty() || names->front() == "none") return std::nullopt;
    return find_mode(modes, names->front());
  }
  // In a table of two columns, a group would be all rows of a label.
  if (modes.size() == 2) return std::nullopt;
  std::optional<Mode> last_with_lists;
  for (Mode mode = 0; mode < modes.size(); ++mode) {
    if (holds_lists(modes[mode], schema)) last_with_lists = mode;
  }
  return last_with_lists;
}

// For each label of `from`, the index of the same label in `to`.
std::vector<std::optional<Index>> same_labels_of(const Vocabulary& from, const Vocabulary& to) {
  std::vector<std::optional<Index>> indices;
  indices.reserve(from.size());
  for (const std::string& label : from.labels()) indices.push_back(to.find_label(label));
  return indices;
}

// A tagging is there or is not, and has only its latest time.
TableRows taggings_to_learn(SparseTensor cells, std::span<const double> times,
                            const Context& context) {
  if (cells.order() != 3)
    throw InvalidArgument("taggings have three modes: a user, an item and a tag");
  TableRows rows{std::make_shared<const SparseTensor>(std::move(cells).pattern()), nullptr,
                 Roles::of_taggings()};
  if (!times.empty())
    rows.events = std::make_shared<const EventTable>(rows.cells->shape(), rows.cells->entries(),
                                                     times, context);
  return rows;
}

}  // namespace

TableRows TableRows::select(const std::vector<bool>& keep, const Context& context) const {
  return {
      std::make_shared<const SparseTensor>(cells->shape(), select_entries(*cells, keep), context),
      events ? std::make_shared<const EventTable>(events->select_cells(keep)) : nullptr, roles};
}

std::optional<Mode> users_mode(const Vocabularies& modes) {
  for (Mode mode = 0; mode < modes.size(); ++mode) {
    if (role_of(modes[mode].name()) == Role::user) return mode;
  }
  return std::nullopt;
}

std::optional<Mode> people_mode(const Vocabularies& modes) {
  if (const auto users = users_mode(modes)) return users;
  const auto people = std::ranges::find_if(modes, names_people, &Vocabulary::name);
  if (people == modes.end()) return std::nullopt;
  return people - modes.begin();
}

Roles roles_of_table(const Vocabularies& modes, const Schema& schema, const Settings& options) {
  Roles roles{users_mode(modes), together_mode(modes, schema, options)};
  for (Mode mode = 0; mode < modes.size(); ++mode) {
    for (Mode other = 0; other < mode; ++other) {
      // The ids of users often equal the ids of other things by chance.
      if (roles.users == mode || roles.users == other) continue;
      auto indices = same_labels_of(modes[mode], modes[other]);
      if (std::ranges::none_of(indices, &std::optional<Index>::has_value)) continue;
      roles.same_labels[{mode, other}] = std::move(indices);
      roles.same_labels[{other, mode}] = same_labels_of(modes[other], modes[mode]);
    }
  }
  return roles;
}

Roles roles_for(const Dataset& data, const RecommenderOptions& options) {
  if (options.predicted.empty()) return Roles::of_taggings();
  return roles_of_table(data.modes(), data.schema(), settings_of(options));
}

void require_memory_to_index(const SparseTensor& cells, const Context& context) {
  constexpr Count kDoublesPerPairOfModes = 3;
  context.require_memory(
      dense_bytes(cells.size(), kDoublesPerPairOfModes * cells.order() * cells.order()),
      "indexing the rows");
}

void require_trainable(const Dataset& data) {
  const bool is_standardized = ValueScale({}, data.modes()).standardized_mode().has_value();
  if (data.schema().missing != Missing::ignore && !is_standardized) return;
  throw InvalidArgument(
      std::string("training takes an absent row for one that did not happen, so it cannot take ") +
      (is_standardized ? "`standardize`" : "`missing=ignore`"));
}

TableRows rows_to_learn(const Dataset& data, Roles roles, const Context& context) {
  require_trainable(data);
  std::vector<bool> keep;
  keep.reserve(data.values().size());
  for (const double value : data.values()) {
    if (value < 0 && !roles.are_taggings)
      throw DataError(
          "`predict` takes each value for a number of rows, and some are negative; leave out "
          "`value`");
    keep.push_back(value != 0);
  }
  if (std::ranges::count(keep, true) == 0)
    throw DataError("all values are 0, so there is nothing to learn from");

  SparseTensor cells(data.shape(), select_entries(data.sparse(), keep), context);
  if (roles.are_taggings)
    return taggings_to_learn(std::move(cells), select_items(data.times(), keep), context);
  TableRows rows{std::make_shared<const SparseTensor>(std::move(cells)), nullptr, std::move(roles)};
  const bool has_times = !(data.events() ? data.events()->times() : data.times()).empty();
  if (has_times)
    rows.events = std::make_shared<const EventTable>(events_of(data, context)->select_cells(keep));
  return rows;
}

std::vector<bool> hold_out_groups(const Entries& rows, std::optional<Mode> together, double share,
                                  std::uint64_t seed) {
  std::vector<bool> is_held_out(rows.size());
  Shape group(rows.coordinates.size());
  for (Count row = 0; row < rows.size(); ++row) {
    rows.read_cell(row, group);
    if (together) group.at(*together) = 0;
    is_held_out[row] = Random(cell_hash(seed, group)).uniform() < share;
  }
  return is_held_out;
}

}  // namespace cubesvd
