#include "io/columns/model_columns.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "data/matching.hpp"

namespace cubesvd {
namespace {

bool has_user_and_tag(std::span<const Role> roles) {
  return std::ranges::count(roles, Role::user) == 1 && std::ranges::count(roles, Role::tag) == 1;
}

bool could_be_item(Role role) { return role == Role::other || role == Role::term; }

// The named columns that `plan` has no use for, timestamps aside.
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

CellKind stored_kind(const ModelColumns& model, Mode mode) {
  CellKind kind{.is_text = model.modes[mode].spec().words.has_value()};
  if (!model.schema.columns) return kind;
  const ColumnOptions& stored = *model.schema.columns;
  for (const auto& [column, separator] : stored.lists) {
    if (column == stored.modes.at(mode)) kind.separator = separator;
  }
  kind.unit = model.schema.time_unit(mode);
  return kind;
}

// A list may have another separator in another file. Other words or bins would be other labels.
CellKind kind_of(const ModelColumns& model, Mode mode, const CellKind& given) {
  CellKind stored = stored_kind(model, mode);
  if (given == CellKind{}) return stored;
  if (given.is_text != stored.is_text || (model.schema.columns && given.unit != stored.unit)) {
    throw InvalidArgument(
        fmt::format("the model reads {} in another way; leave out `list`, `words` and `bin`",
                    in_quotes(model.modes[mode].name())));
  }
  return given;
}

// Without a record of the columns, only a file that leaves no doubt is read without options.
void require_no_doubt(const ModelColumns& model, const BatchSource& source,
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

void complete_words(const Vocabularies& modes, ColumnOptions& given) {
  const auto has_words = [](const Vocabulary& mode) { return mode.spec().words.has_value(); };
  if (std::ranges::none_of(modes, has_words) &&
      (given.word_rules != WordRules{} || given.stop_words))
    throw InvalidArgument("the model has no words; leave out `language`, `stem` and `stop-words`");
  for (const Vocabulary& mode : modes) {
    const ModeSpec& spec = mode.spec();
    if (given.keep_case && spec.ignores_case)
      throw InvalidArgument(fmt::format(
          "the model ignores letter case in {}; leave out `keep-case`", in_quotes(spec.name)));
    if (spec.words && given.word_rules == WordRules{}) given.word_rules = *spec.words;
    if (spec.words.value_or(given.word_rules) != given.word_rules)
      throw InvalidArgument("the model has other rules for words; leave out `language` and `stem`");
  }
}

}  // namespace

InputOptions ModelColumns::complete(InputOptions given) const {
  complete_words(modes, given.columns);
  if (!given.table.delimiter) given.table.delimiter = schema.table.delimiter;
  if (!given.table.has_header) given.table.has_header = schema.table.has_header;
  given.table.has_quoting = given.table.has_quoting && schema.table.has_quoting;
  if (!schema.columns) return given;
  ColumnOptions& columns = given.columns;
  if (columns.time_format.empty()) columns.time_format = schema.columns->time_format;
  if (!columns.decimal_mark) columns.decimal_mark = schema.columns->decimal_mark;
  if (!columns.stop_words) columns.stop_words = schema.columns->stop_words;
  return given;
}

void ModelColumns::match(const BatchSource& source, Count count, const std::vector<Count>& chosen,
                         bool in_order, ColumnPlan& plan) const {
  constexpr Count kNone = ~Count{0};
  const std::vector<std::string> names = names_of(modes);
  const std::vector<Role> roles = roles_of(modes, are_taggings);
  std::vector<std::string> offered;
  for (const Count column : chosen) offered.push_back(column_name(source, column));
  const auto places = match_names(std::span(names).first(count), roles, offered, in_order);
  if (std::ranges::count(places, std::optional<Count>{}) + chosen.size() != count) {
    throw InvalidArgument(fmt::format("the columns {} do not match the model's modes, which are {}",
                                      fmt::join(offered, ", "), fmt::join(names, ", ")));
  }

  std::vector<std::string> header = source.columns();
  for (const auto& used : {chosen, plan.values}) {
    for (const Count column : used) header[column].clear();
  }
  const auto in_header = match_names(std::span(names).first(count), roles, header, false);
  for (Mode mode = 0; mode < count; ++mode) {
    const bool is_numbered = schema.columns && mode < schema.columns->modes.size() &&
                             is_position(schema.columns->modes[mode]) && !in_header[mode];
    plan.labels.push_back(places[mode]  ? chosen[*places[mode]]
                          : is_numbered ? find_column(source, schema.columns->modes[mode])
                                        : in_header[mode].value_or(kNone));
  }

  for (Mode mode = 0; mode < count; ++mode) {
    // The item of taggings has no usual name, and is known as the one column that is left.
    const std::vector<Count> spare = spare_columns(source, plan);
    if (plan.labels[mode] == kNone && has_user_and_tag(roles) && could_be_item(roles[mode]) &&
        spare.size() == 1 && could_be_item(role_of(header[spare[0]]))) {
      plan.labels[mode] = spare[0];
    }
    if (plan.labels[mode] == kNone) {
      throw InvalidArgument(
          fmt::format("{}: there is no column for the model's mode {}; the columns are {}; give "
                      "those for {} with `columns`",
                      source.where_header(), in_quotes(names[mode]), list_columns(source),
                      fmt::join(std::span(names).first(count), ", ")));
    }
    if (const std::string name = column_name(source, plan.labels[mode]);
        !same_name(name, names[mode]))
      plan.notices.push_back(
          fmt::format("the column {} is read as {}", in_quotes(name), in_quotes(names[mode])));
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
  std::map<Count, CellKind> kinds = plan_cells(source, given, chosen);

  ColumnPlan plan{
      .values = find_columns(source, given.values.empty() ? stored.values : given.values),
      .time = chosen.time};
  const bool has_measures = std::max(plan.values.size(), stored.values.size()) > 1;
  if (has_measures && modes.back().name() != kMeasureMode)
    throw InvalidArgument("the model has one column of values, so `value` takes one");
  match(source, modes.size() - (has_measures ? 1 : 0), chosen.labels, !given.modes.empty(), plan);
  for (Mode mode = 0; mode < plan.labels.size(); ++mode)
    plan.kinds.push_back(kind_of(*this, mode, kinds[plan.labels[mode]]));
  for (const Vocabulary& mode : modes) plan.modes.push_back(mode.spec());

  if (are_taggings && given.finds_time) {
    const auto is_stored_time = [&](const std::string& name) {
      return stored.time && same_name(name, *stored.time);
    };
    if (!plan.time && stored.time &&
        (is_position(*stored.time) || std::ranges::any_of(source.columns(), is_stored_time)))
      plan.time = find_column(source, *stored.time);
    find_time_column(source, plan);
  }
  require_distinct(source, plan);
  if (!schema.columns && given.modes.empty()) require_no_doubt(*this, source, plan);
  return plan;
}

}  // namespace cubesvd
