#include "io/columns/column_plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "cubesvd/base/error.hpp"
#include "cubesvd/base/options.hpp"
#include "cubesvd/data/roles.hpp"
#include "cubesvd/data/text.hpp"
#include "data/calendar.hpp"
#include "io/columns/value_columns.hpp"

namespace cubesvd {
namespace {

std::vector<Count> columns_with(Role role, const BatchSource& source,
                                std::span<const Count> taken) {
  std::vector<Count> found;
  for (Count i = 0; const std::string& name : source.columns()) {
    if (!name.empty() && role_of(name) == role && std::ranges::count(taken, i) == 0)
      found.push_back(i);
    ++i;
  }
  return found;
}

// Chooses the user, item and tag columns by their names, for input whose options name no modes.
void recognize_taggings(const BatchSource& source, ColumnPlan& plan) {
  std::vector<Count> taken = plan.values;
  if (plan.time) taken.push_back(*plan.time);
  const auto with_role = [&](Role role) { return columns_with(role, source, taken); };
  const auto users = with_role(Role::user);
  const auto tags = with_role(Role::tag);
  auto others = with_role(Role::other);
  std::ranges::copy(with_role(Role::term), std::back_inserter(others));
  // `convert` writes the values under this name.
  const auto values = std::ranges::find_if(
      others, [&](Count column) { return source.columns()[column] == "value"; });
  if (values != others.end() && others.size() > 1 && plan.values.empty()) {
    plan.values = {*values};
    others.erase(values);
  }
  const auto item = item_column(source, others);
  if (users.size() != 1 || !item || tags.size() != 1 ||
      (!plan.time && with_role(Role::time).size() > 1)) {
    throw DataError(fmt::format(
        "{}: the columns are {}, and not just a user, an item, a tag and a time; choose the modes "
        "with `columns=A,B,C` (by number with `no-header`, if that row is data), and any values "
        "with `value=V`, or `value=*` for all columns of numbers",
        source.where_header(), list_columns(source)));
  }
  plan.labels = {users[0], *item, tags[0]};
  std::erase(others, *item);
  if (others.empty()) return;
  plan.notices.push_back(fmt::format(
      "the items are in the column {}, and {} not used", in_quotes(source.columns()[*item]),
      others.size() == 1 ? in_quotes(source.columns()[others[0]]) + " is"
                         : counted(others.size(), "other column") + " are"));
}

// The language selects the stop words and the stemmer. A language that would do neither is refused,
// since it would have no effect.
WordRules checked_word_rules(const ColumnOptions& options, ColumnPlan& plan) {
  if (options.words.empty()) {
    if (options.word_rules == WordRules{} && !options.stop_words) return {};
    throw InvalidArgument("`language`, `stem` and `stop-words` need `words`");
  }
  WordRules rules{language_named(options.word_rules.language), options.word_rules.stems};
  if (options.stop_words || !stop_words(rules.language).empty()) return rules;
  const std::string lack = fmt::format(
      "there is no list of stop words for {}; give `stop-words=FILE` or `stop-words=none`",
      rules.language);
  if (!rules.stems) throw InvalidArgument(lack);
  plan.notices.push_back(lack);
  return rules;
}

// Adds a mode for each time unit of a binned column. Several modes of one column are named by their
// units, after the column's name unless `has_short_names`.
void add_period_modes(const std::string& column, const FieldKind& kind, bool has_short_names,
                      ColumnPlan& plan) {
  for (const TimeUnit unit : kind.units) {
    const std::string unit_name = name_of(unit, kTimeUnitNames);
    std::string name = column;
    if (kind.units.size() > 1)
      name = has_short_names ? unit_name : fmt::format("{} {}", column, unit_name);
    plan.modes.push_back(
        {.name = std::move(name), .ignores_case = !period_names(unit).empty(), .period = unit});
  }
}

void notify_unused_options(const ColumnOptions& options, ColumnPlan& plan) {
  if (!plan.time && options.bins.empty() &&
      !(options.time_format.empty() && options.time_zone.empty()))
    plan.notices.emplace_back("no times are read, so `time-format` and `time-zone` have no effect");
  if (options.values.empty() && plan.values.empty() && options.decimal_mark)
    plan.notices.emplace_back("no values are read, so `decimal` has no effect");
}

// Puts the columns of labels in the order user, item, tag, and looks for a column of times.
void plan_taggings(const BatchSource& source, const ColumnOptions& options, ColumnPlan& plan) {
  const std::vector<Count> chosen = plan.labels;
  std::vector<std::string> names(chosen.size());
  std::ranges::transform(chosen, names.begin(),
                         [&](Count column) { return column_name(source, column); });
  std::ranges::transform(tagging_order(names), plan.labels.begin(),
                         [&](Mode mode) { return chosen[mode]; });
  if (plan.values.size() > 1) throw InvalidArgument("taggings can have only one column of values");
  if (options.finds_time) find_time_column(source, plan);
}

Count binned_column(const BatchSource& source, const BinnedColumn& bin, const ColumnPlan& plan) {
  if (!bin.column.empty()) return find_column(source, bin.column);
  const std::vector<Count> times =
      plan.time ? std::vector{*plan.time} : columns_with(Role::time, source, {});
  if (times.size() == 1) return times[0];
  throw InvalidArgument(
      fmt::format("{}: say which column holds the times, as in `bin=COL=day`; the columns are {}",
                  source.where_header(), list_columns(source)));
}

// How a schema refers to a column: by name if `find_column` would find it by that, else by number.
std::string column_key(const BatchSource& source, Count column) {
  const std::string& name = source.columns()[column];
  const auto is_same = [&](const std::string& other) { return same_name(name, other); };
  const bool is_findable = !name.empty() &&
                           !(is_position(name) && std::stoul(name) <= source.columns().size()) &&
                           std::ranges::count_if(source.columns(), is_same) == 1;
  return is_findable ? name : std::to_string(column + 1);
}

}  // namespace

bool is_position(std::string_view text) {
  return !text.empty() && text.size() < 10 &&
         text.find_first_not_of("0123456789") == std::string::npos;
}

bool same_name(std::string_view a, std::string_view b) {
  return is_utf8(a) && is_utf8(b) && fold_case(a) == fold_case(b);
}

bool has_column(const BatchSource& source, std::string_view name) {
  return std::ranges::any_of(source.columns(),
                             [&](const std::string& own) { return same_name(own, name); });
}

std::string list_columns(const BatchSource& source) {
  constexpr Count kMostListed = 20;
  const auto& columns = source.columns();
  if (std::ranges::all_of(columns, &std::string::empty))
    return fmt::format("1 to {}", columns.size());
  std::vector<std::string> names;
  for (Count i = 0; i < std::min(columns.size(), kMostListed); ++i)
    names.push_back(in_quotes(columns[i]));
  if (columns.size() > kMostListed) names.emplace_back("...");
  return fmt::format("{}", fmt::join(names, ", "));
}

std::optional<Count> item_column(const BatchSource& source, const std::vector<Count>& columns) {
  std::vector<std::string> names(columns.size());
  std::ranges::transform(columns, names.begin(),
                         [&](Count column) { return source.columns()[column]; });
  const auto item = find_item(names);
  return item ? std::optional(columns[*item]) : std::nullopt;
}

std::vector<Count> find_columns(const BatchSource& source, const std::vector<std::string>& wanted) {
  std::vector<Count> columns(wanted.size());
  std::ranges::transform(wanted, columns.begin(),
                         [&](const auto& name) { return find_column(source, name); });
  return columns;
}

void find_time_column(const BatchSource& source, ColumnPlan& plan) {
  if (plan.time) return;
  const std::vector<Count> times = columns_with(Role::time, source, plan.labels);
  if (times.size() > 1) {
    throw DataError(fmt::format(
        "{}: more than one column could hold the times; name it with `time`, or pass `no-time`",
        source.where_header()));
  }
  if (!times.empty()) plan.time = times[0];
}

std::map<Count, FieldKind> plan_fields(const BatchSource& source, const ColumnOptions& options,
                                       ColumnPlan& plan) {
  std::map<Count, FieldKind> kinds;
  const auto add = [&](Count column, const FieldKind& kind) {
    if (!kinds.emplace(column, kind).second)
      throw InvalidArgument(
          fmt::format("the column {} can take only one of `list`, `words` and `bin`",
                      in_quotes(column_name(source, column))));
    if (std::ranges::count(plan.labels, column) == 0) plan.labels.push_back(column);
  };
  for (const auto& [column, separator] : options.lists) {
    if (separator.empty() || !is_utf8(separator)) throw InvalidArgument("a list needs a separator");
    const Count position = find_column(source, column);
    plan.given_lists.push_back(position);
    add(position, {.separator = separator});
  }
  for (const std::string& column : options.words)
    add(find_column(source, column), {.is_text = true});
  std::vector<std::pair<Count, FieldKind>> binned;
  for (const BinnedColumn& bin : options.bins) {
    const Count column = binned_column(source, bin, plan);
    auto found = std::ranges::find(binned, column, &std::pair<Count, FieldKind>::first);
    if (found == binned.end()) found = binned.insert(found, {column, {}});
    if (std::ranges::count(found->second.units, bin.unit) > 0)
      throw InvalidArgument(
          fmt::format("`bin={}` is given twice", name_of(bin.unit, kTimeUnitNames)));
    found->second.units.push_back(bin.unit);
  }
  for (const auto& [column, kind] : binned) add(column, kind);
  return kinds;
}

void require_distinct(const BatchSource& source, const ColumnPlan& plan) {
  std::set<Count> used;
  for (const auto& columns : {plan.labels, plan.values}) {
    for (const Count column : columns) {
      if (used.insert(column).second) continue;
      throw InvalidArgument(
          fmt::format("the column {} is chosen twice", in_quotes(column_name(source, column))));
    }
  }
}

Count find_column(const BatchSource& source, const std::string& wanted) {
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
  throw InvalidArgument(fmt::format("{}: there is {} column {}; the columns are {}",
                                    source.where_header(), count == 0 ? "no" : "more than one",
                                    in_quotes(wanted), list_columns(source)));
}

std::string column_name(const BatchSource& source, Count column) {
  const std::string& name = source.columns()[column];
  return name.empty() ? fmt::format("column{}", column + 1) : name;
}

ColumnPlan plan_columns(const BatchSource& source, const ColumnOptions& options) {
  ColumnPlan plan{.values = named_value_columns(source, options)};
  if (options.time) plan.time = find_column(source, *options.time);
  plan.labels = find_columns(source, options.modes);
  if (options.modes.empty() && !is_wide_table(source, options)) recognize_taggings(source, plan);
  std::map<Count, FieldKind> kinds = plan_fields(source, options, plan);
  const WordRules word_rules = checked_word_rules(options, plan);
  if (options.are_taggings) plan_taggings(source, options, plan);
  require_distinct(source, plan);
  find_value_candidates(source, options, plan);
  notify_unused_options(options, plan);
  // If only one column gives several period modes, the names of the units are unambiguous.
  const bool has_short_names =
      std::ranges::count_if(kinds, [](const auto& kind) { return kind.second.modes() > 1; }) == 1;
  for (const Count column : plan.labels) {
    const std::string name = column_name(source, column);
    const bool is_tag =
        options.are_taggings ? plan.modes.size() == kTag : role_of(name) == Role::tag;
    const FieldKind& kind = plan.kinds.emplace_back(kinds[column]);
    add_period_modes(name, kind, has_short_names, plan);
    if (kind.units.empty())
      plan.modes.push_back({name, (is_tag || kind.is_text) && !options.keep_case,
                            kind.is_text ? std::optional(word_rules) : std::nullopt});
  }
  if (options.are_taggings && plan.modes.size() > plan.labels.size())
    throw InvalidArgument("taggings have three modes, so `bin` takes one unit");
  if (plan.candidates.empty()) add_measure_mode(source, plan);
  return plan;
}

ColumnOptions resolved(const BatchSource& source, ColumnOptions options, const ColumnPlan& plan) {
  ColumnOptions result{.time_format = std::move(options.time_format),
                       .are_taggings = options.are_taggings,
                       .finds_time = false,
                       .decimal_mark = options.decimal_mark,
                       .keep_case = options.keep_case,
                       .time_zone = std::move(options.time_zone)};
  for (Count i = 0; i < plan.labels.size(); ++i) {
    const std::string& key = result.modes.emplace_back(column_key(source, plan.labels[i]));
    const auto& [separator, is_text, units] = plan.kinds[i];
    if (!separator.empty()) result.lists.push_back({key, separator});
    if (is_text) result.words.push_back(key);
    for (const TimeUnit unit : units) result.bins.push_back({key, unit});
  }
  for (const Count column : plan.values) result.values.push_back(column_key(source, column));
  if (plan.time) result.time = column_key(source, *plan.time);
  if (result.words.empty()) return result;
  result.word_rules = {language_named(options.word_rules.language), options.word_rules.stems};
  result.stop_words = options.stop_words.value_or(stop_words(result.word_rules.language));
  return result;
}

}  // namespace cubesvd
