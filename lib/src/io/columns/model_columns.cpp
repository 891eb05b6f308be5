#include "io/columns/model_columns.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "data/matching.hpp"
#include "io/columns/value_columns.hpp"

namespace cubesvd {
namespace {

bool has_user_and_tag(std::span<const Role> roles) {
  return std::ranges::count(roles, Role::user) == 1 && std::ranges::count(roles, Role::tag) == 1;
}

bool could_be_item(Role role) { return role == Role::other || role == Role::term; }

// The named columns that `plan` does not use, except those of timestamps.
std::vector<Count> spare_columns(const BatchSource& source, const ColumnPlan& plan) {
  std::vector<Count> spare;
  for (Count column = 0; column < source.columns().size(); ++column) {
    const std::string& name = source.columns()[column];
    const bool is_used =
        std::ranges::count(plan.labels, column) + std::ranges::count(plan.values, column) > 0 ||
        plan.time == column;
    if (!is_used && !name.empty() && role_of(name) != Role::time) spare.push_back(column);
  }
  return spare;
}

// One of the columns that the model's labels came from.
struct StoredColumn {
  /// What to look for in a header.
  std::string name;
  Role role;
  /// The column's number, if the model's input chose it by number.
  std::optional<std::string> number;
  FieldKind kind;
};

std::vector<StoredColumn> stored_columns(const ModelColumns& model, Count modes) {
  const std::vector<Role> roles = roles_of(model.modes, model.are_taggings);
  const ColumnOptions stored = model.schema.columns.value_or(ColumnOptions{});
  std::vector<StoredColumn> columns;
  for (Mode mode = 0; mode < modes; mode += columns.back().kind.modes()) {
    const std::string key =
        columns.size() < stored.modes.size() ? stored.modes[columns.size()] : "";
    StoredColumn column{model.modes[mode].name(),
                        roles[mode],
                        is_position(key) ? std::optional(key) : std::nullopt,
                        {.is_text = model.modes[mode].spec().words.has_value()}};
    for (const ListColumn& list : stored.lists) {
      if (list.column == key) column.kind.separator = list.separator;
    }
    for (const BinnedColumn& bin : stored.bins) {
      if (bin.column == key) column.kind.units.push_back(bin.unit);
    }
    if (column.kind.modes() > 1) {
      // These modes are named after their time units, so only the key has the column's name.
      column.name = key;
      column.role = role_of(key);
    }
    columns.push_back(std::move(column));
  }
  return columns;
}

// How to read a column for the model. New input may have another list separator, but it may not
// change the use of words or bins, since that would give other labels.
FieldKind kind_of(const StoredColumn& stored, const FieldKind& given, bool knows_bins) {
  if (given == FieldKind{}) return stored.kind;
  if (given.is_text != stored.kind.is_text ||
      (knows_bins ? given.units != stored.kind.units : given.modes() > 1)) {
    throw InvalidArgument(
        fmt::format("the model reads {} in another way; leave out `list`, `words` and `bin`",
                    in_quotes(stored.name)));
  }
  return given;
}

// The model's measure for each column of values. Columns are matched by name, or by order if there
// are as many as the model has and none of the names match.
std::vector<std::string> measures_of(const BatchSource& source, const std::vector<Count>& values,
                                     const Vocabulary& known,
                                     const std::vector<std::string>& stored) {
  std::vector<std::string> measures;
  Count matched = 0;
  for (const Count column : values) {
    const std::string name = column_name(source, column);
    auto same = std::ranges::find(known.labels(), name);
    if (same == known.labels().end())
      same = std::ranges::find_if(known.labels(),
                                  [&](const std::string& label) { return same_name(label, name); });
    matched += same == known.labels().end() ? 0 : 1;
    measures.push_back(same == known.labels().end() ? name : *same);
  }
  const bool are_renamed = matched == 0 && stored.size() == values.size() &&
                           std::ranges::all_of(stored, [&](const std::string& name) {
                             return known.find_label(name).has_value();
                           });
  return are_renamed ? stored : measures;
}

// A model that has no record of its columns cannot tell whether a spare column holds the values.
void require_no_spare_columns(const ModelColumns& model, const BatchSource& source,
                              const ColumnPlan& plan) {
  const std::vector<Count> spare = spare_columns(source, plan);
  if (spare.empty() || !plan.values.empty()) return;
  throw InvalidArgument(
      fmt::format("{}: {}, so it cannot tell whether {} holds the values; give `columns`, and "
                  "`value` if it does",
                  source.where_header(),
                  model.schema.is_recorded ? "the model was not made from a table"
                                           : "the model was saved in format 1",
                  in_quotes(source.columns()[spare[0]])));
}

[[noreturn]] void refuse_missing_column(const BatchSource& source,
                                        const std::vector<std::string>& names, Count missing) {
  throw InvalidArgument(
      fmt::format("{}: there is no column for the model's mode {}; the columns are {}; {}",
                  source.where_header(), in_quotes(names[missing]), list_columns(source),
                  names[missing] == kMeasureMode
                      ? "add one that names, in each row, the column of values that is asked for"
                      : fmt::format("give those for {} with `columns`", fmt::join(names, ", "))));
}

void find_stored_time(const BatchSource& source, const ColumnOptions& stored, ColumnPlan& plan) {
  if (!plan.time && stored.time && (is_position(*stored.time) || has_column(source, *stored.time)))
    plan.time = find_column(source, *stored.time);
  find_time_column(source, plan);
}

// Takes the model's rules for words where `given` has none, and refuses rules that contradict them.
void complete_words(const Vocabularies& modes, ColumnOptions& given) {
  const auto has_words = [](const Vocabulary& mode) { return mode.spec().words.has_value(); };
  if (std::ranges::none_of(modes, has_words) &&
      (given.word_rules != WordRules{} || given.stop_words))
    throw InvalidArgument("the model has no words; leave out `language`, `stem` and `stop-words`");
  for (const Vocabulary& mode : modes) {
    const ModeSpec& spec = mode.spec();
    if (given.keep_case && spec.ignores_case && !spec.period)
      throw InvalidArgument(fmt::format(
          "the model ignores letter case in {}; leave out `keep-case`", in_quotes(spec.name)));
    if (!spec.words) continue;
    if (given.word_rules == WordRules{}) given.word_rules = *spec.words;
    if (spec.words->stems != given.word_rules.stems ||
        language_named(spec.words->language) != language_named(given.word_rules.language))
      throw InvalidArgument("the model has other rules for words; leave out `language` and `stem`");
  }
}

}  // namespace

InputOptions ModelColumns::complete(InputOptions given) const {
  complete_words(modes, given.columns);
  given.table.likely_delimiter = schema.table.delimiter;
  if (!given.table.has_header) given.table.has_header = schema.table.has_header;
  if (!given.table.has_quoting) given.table.has_quoting = schema.table.has_quoting;
  if (!schema.columns) return given;
  ColumnOptions& columns = given.columns;
  if (columns.time_format.empty()) columns.time_format = schema.columns->time_format;
  const auto zone_name = [](const std::string& zone) { return zone.empty() ? "UTC" : zone; };
  if (columns.time_zone.empty()) columns.time_zone = schema.columns->time_zone;
  if (!schema.columns->bins.empty() &&
      zone_name(columns.time_zone) != zone_name(schema.columns->time_zone)) {
    throw InvalidArgument(
        fmt::format("the model's bins are in the zone {}; leave out `time-zone`, and give other "
                    "zones' times with their offset",
                    in_quotes(zone_name(schema.columns->time_zone))));
  }
  if (!columns.decimal_mark) columns.decimal_mark = schema.columns->decimal_mark;
  if (!columns.stop_words) columns.stop_words = schema.columns->stop_words;
  return given;
}

void ModelColumns::match(const BatchSource& source, Count count, const std::vector<Count>& chosen,
                         bool in_order, ColumnPlan& plan) const {
  constexpr Count kNone = ~Count{0};
  const std::vector<StoredColumn> stored = stored_columns(*this, count);
  std::vector<std::string> names;
  std::vector<Role> roles;
  for (const StoredColumn& column : stored) {
    names.push_back(column.name);
    roles.push_back(column.role);
  }
  std::vector<std::string> offered(chosen.size());
  std::ranges::transform(chosen, offered.begin(),
                         [&](Count column) { return column_name(source, column); });
  const auto places = match_names(names, roles, offered, in_order);
  if (std::ranges::count(places, std::optional<Count>{}) + chosen.size() != names.size()) {
    throw InvalidArgument(fmt::format("the columns {} do not match the model's modes, which are {}",
                                      fmt::join(offered, ", "), fmt::join(names, ", ")));
  }
  std::vector<std::string> header = source.columns();
  for (const auto& used : {chosen, plan.values}) {
    for (const Count column : used) header[column].clear();
  }
  const auto in_header = match_names(names, roles, header, false);
  // Stored numbers refer to the model's own file. For taggings they are used only if the header
  // names none of the columns.
  const bool takes_numbers =
      std::ranges::none_of(in_header, &std::optional<Count>::has_value) || !has_user_and_tag(roles);
  for (Count i = 0; i < names.size(); ++i) {
    const bool is_numbered = stored[i].number && takes_numbers && !in_header[i];
    if (places[i]) {
      plan.labels.push_back(chosen[*places[i]]);
    } else if (is_numbered) {
      plan.labels.push_back(find_column(source, *stored[i].number));
    } else {
      plan.labels.push_back(in_header[i].value_or(kNone));
    }
  }
  for (Count i = 0; i < names.size(); ++i) {
    // The item column of taggings has no conventional name, so look among the unused columns.
    if (plan.labels[i] == kNone && has_user_and_tag(roles) && could_be_item(roles[i])) {
      const auto item = item_column(source, spare_columns(source, plan));
      if (item && could_be_item(role_of(header[*item]))) plan.labels[i] = *item;
    }
    if (plan.labels[i] == kNone) refuse_missing_column(source, names, i);
    if (const std::string name = column_name(source, plan.labels[i]); !same_name(name, names[i]))
      plan.notices.push_back(
          fmt::format("the column {} is read as {}", in_quotes(name), in_quotes(names[i])));
  }
}

ColumnPlan ModelColumns::plan(const BatchSource& source, const ColumnOptions& given) const {
  const bool is_plain_taggings =
      has_user_and_tag(roles_of(modes, are_taggings)) && modes.size() == 3 + given.bins.size();
  if (!schema.is_recorded && given.modes.empty() && !is_plain_taggings) {
    throw InvalidArgument(
        "the model was saved in format 1, which does not record how its input was read; give "
        "`columns` and the other input options as they were, or make the model again");
  }
  const ColumnOptions stored = schema.columns.value_or(ColumnOptions{});
  ColumnPlan chosen{.labels = find_columns(source, given.modes)};
  if (given.time) chosen.time = find_column(source, *given.time);
  std::map<Count, FieldKind> kinds = plan_fields(source, given, chosen);

  // A pattern stands for the columns that it chose for the model.
  const bool takes_stored_values = given.values.empty() || has_value_pattern(source, given);
  ColumnPlan plan{
      .values = find_columns(source, takes_stored_values ? stored.values : given.values),
      .time = chosen.time,
      .given_lists = chosen.given_lists};
  const bool has_measures = std::max(plan.values.size(), stored.values.size()) > 1;
  if (has_measures && modes.back().name() != kMeasureMode)
    throw InvalidArgument("the model has one column of values, so `value` takes one");
  const Count labelled = modes.size() - (has_measures ? 1 : 0);
  match(source, labelled, chosen.labels, !given.modes.empty(), plan);
  for (Count i = 0; const StoredColumn& known : stored_columns(*this, labelled)) {
    const Count column = plan.labels[i++];
    const FieldKind& kind =
        plan.kinds.emplace_back(kind_of(known, kinds[column], schema.columns.has_value()));
    for (Count k = 0; k < kind.modes(); ++k) {
      ModeSpec& spec = plan.modes.emplace_back(modes.at(plan.modes.size()).spec());
      spec.period = kind.units.empty() ? std::nullopt : std::optional(kind.units[k]);
    }
  }
  if (has_measures) {
    plan.modes.push_back(modes.back().spec());
    plan.measures = measures_of(source, plan.values, modes.back(), stored.values);
  }
  if ((are_taggings || stored.time) && given.finds_time) find_stored_time(source, stored, plan);
  require_distinct(source, plan);
  if (!schema.columns && given.modes.empty()) require_no_spare_columns(*this, source, plan);
  return plan;
}

}  // namespace cubesvd
