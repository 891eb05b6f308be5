#include "io/columns/column_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "io/columns/column_requests.hpp"
#include "io/columns/value_columns.hpp"

namespace cubesvd {
namespace {

// Only this many sources have their notices listed. The rest are counted.
constexpr Count kMostSourcesNoticed = 3;

std::string describe(const ColumnPlan& plan) {
  std::string text;
  for (const ModeSpec& mode : plan.modes) text += (text.empty() ? "" : ", ") + fold_case(mode.name);
  return text + (plan.time ? " with times" : "");
}

// The table options to store in the schema. Columns that are all chosen by name imply a header.
TableOptions layout_to_keep(TableOptions table, const ColumnOptions& columns) {
  if (std::ranges::none_of(columns.modes, is_position)) table.has_header.reset();
  return table;
}

// Whether the modes are a user, an item and a tag, apart from any periods of time.
bool are_tagging_modes(std::span<const ModeSpec> modes) {
  std::vector<Role> roles;
  for (const ModeSpec& mode : modes) {
    if (!mode.period) roles.push_back(role_of(mode.name));
  }
  return roles.size() == 3 && std::ranges::count(roles, Role::user) == 1 &&
         std::ranges::count(roles, Role::tag) == 1;
}

// The type to record for a column's labels. The source's type does not apply to labels that the
// reader derives from a cell: words, periods, and the items of a list that the reader splits.
LabelType type_to_keep(const BatchSource& source, Count column, const FieldKind& kind) {
  if (kind.is_text) return {LabelType::Kind::text};
  const bool is_split_here = !kind.separator.empty() && source.list_separator(column).empty();
  return is_split_here || !kind.units.empty() ? LabelType{} : source.type(column);
}

// The first row number for rows that are added to a model: one more than its highest.
Count number_after(const Vocabulary& rows) {
  double last = 0;
  for (const std::string& label : rows.labels())
    last = std::max(last, to_number(label).value_or(0));
  return static_cast<Count>(std::min(last, 0x1p52)) + 1;
}

}  // namespace

ColumnReader::ColumnReader(const InputOptions& options, const ModelColumns* model,
                           const Context& context)
    : options_(model != nullptr ? model->complete(options) : options),
      model_(model),
      context_(context),
      times_(options_.columns) {
  if (model == nullptr && options_.columns.time_zone.empty()) zone_finder_.emplace();
}

ColumnPlan ColumnReader::plan_for(AddedColumns& source) {
  ColumnOptions columns = options_.columns;
  if (model_ != nullptr) {
    const auto& stored = model_->schema.columns;
    const Vocabulary& first_mode = model_->modes[0];
    if (stored && stored->numbers_rows && columns.modes.empty() &&
        !has_column(source, first_mode.name())) {
      next_row_number_ = next_row_number_.value_or(number_after(first_mode));
      source.number_rows(first_mode.name(), *next_row_number_);
    }
    return model_->plan(source, columns);
  }
  const bool has_other_modes =
      !columns.lists.empty() || !columns.words.empty() || !columns.bins.empty();
  if (is_wide_table(source, columns) && !has_other_modes) {
    next_row_number_ = next_row_number_.value_or(1);
    source.number_rows(has_column(source, "row") ? "row number" : "row", *next_row_number_);
    columns.modes = {std::to_string(source.columns().size())};
  }
  return plan_columns(source, columns);
}

void ColumnReader::require_like_first(const BatchSource& source, const ColumnPlan& plan,
                                      std::span<const ColumnContent> contents) const {
  if (describe(plan) != describe(plan_)) {
    throw DataError(fmt::format("{} has the modes {}, but {} has {}", source.name(), describe(plan),
                                source_name_, describe(plan_)));
  }
  const bool has_same_values =
      plan.values.size() == plan_.values.size() &&
      (plan.candidates.empty() || std::ranges::equal(plan.measures, plan_.measures, same_name));
  if (!has_same_values)
    throw DataError(
        fmt::format("{} has other columns of numbers than {}; name those to read with `value`",
                    source.name(), source_name_));
  for (Count i = 0; i < std::min(contents.size(), contents_.size()); ++i)
    contents_[i].require_same(contents[i]);
  for (Count i = 0; i < plan.kinds.size(); ++i) {
    const Mode mode = plan.first_mode(i);
    if (!plan.kinds[i].separator.empty() && !cells_[mode].is_list()) {
      throw DataError(
          fmt::format("{}: the column {} holds lists, but was not taken for lists in {}; give its "
                      "separator with `list`",
                      source.name(), in_quotes(plan.modes[mode].name), source_name_));
    }
  }
}

void ColumnReader::start_first(const BatchSource& source) {
  source_name_ = source.name();
  notices_ = plan_.notices;
  schema_.columns = resolved(source, options_.columns, plan_);
  schema_.columns->numbers_rows = next_row_number_.has_value();
  schema_.table = layout_to_keep(options_.table, *schema_.columns);
  schema_.repeats = repeats();
  builder_.emplace(plan_.modes, schema_.repeats, context_);
  if (options_.keeps_events.value_or(options_.columns.time.has_value())) builder_->keep_events();
  coordinates_.resize(plan_.modes.size());
  for (Count i = 0; i < plan_.kinds.size(); ++i) {
    schema_.label_types.insert(schema_.label_types.end(), plan_.kinds[i].modes(),
                               type_to_keep(source, plan_.labels[i], plan_.kinds[i]));
  }
  for (Mode mode = 0; mode < schema_.label_types.size(); ++mode) {
    CellLabels& labels = cells_.emplace_back(mode, plan_.modes[mode], *schema_.columns, *builder_,
                                             zone_finder_ ? &*zone_finder_ : nullptr);
    if (schema_.label_types[mode].is_ordered) labels.keep_category_order();
  }
  schema_.label_types.resize(plan_.modes.size());
  const std::vector<std::string_view> measures(plan_.measures.begin(), plan_.measures.end());
  if (!measures.empty()) measures_ = builder_->codes_of(cells_.size(), measures);
}

void ColumnReader::start(const BatchSource& source, const ColumnBatch& first, ColumnPlan plan) {
  std::vector<ColumnContent> contents;
  for (Count i = 0; i < plan.kinds.size(); ++i) {
    if (plan.kinds[i].units.empty())
      contents.emplace_back(source, plan.labels[i], first.columns[plan.first_mode(i)], first.rows);
  }
  if (builder_) {
    require_like_first(source, plan, contents);
  } else {
    contents_ = std::move(contents);
  }
  plan_ = std::move(plan);
  if (!builder_) start_first(source);
  for (Count i = 0; i < plan_.kinds.size(); ++i) {
    const FieldKind& kind = plan_.kinds[i];
    if (!kind.separator.empty()) cells_[plan_.first_mode(i)].set_separator(kind.separator);
    const LabelType type = source.type(plan_.labels[i]);
    if (zone_finder_ && !kind.units.empty() && type.kind == LabelType::Kind::time &&
        !type.detail.empty())
      zone_finder_->add_name(type.detail);
  }
}

Repeats ColumnReader::repeats() const {
  if (!plan_.values.empty()) return repeats_of_values(options_, model_);
  if (options_.aggregate == Repeats::mean) throw InvalidArgument("`aggregate=mean` needs `value`");
  if (options_.aggregate || !schema_.columns->words.empty())
    return options_.aggregate.value_or(Repeats::sum);
  if (model_ == nullptr)
    return options_.columns.are_taggings || are_tagging_modes(plan_.modes) ? Repeats::count_once
                                                                           : Repeats::sum;
  // A model that was saved before format 2 never counted repeated rows.
  const bool counts_rows =
      model_->schema.is_recorded && model_->schema.repeats != Repeats::count_once;
  return counts_rows ? Repeats::sum : Repeats::count_once;
}

void ColumnReader::read(BatchSource& rows, std::vector<ConstantColumn> keys) {
  AddedColumns source(rows, std::move(keys));
  ColumnPlan plan = plan_for(source);
  std::vector<ColumnRequest> wanted = requests_of(plan);
  const Count planned_columns = wanted.size();
  if (next_row_number_) request_row_titles(source, wanted);
  ColumnBatch fetched = source.next(wanted);
  if (fetched.rows == 0) {
    if (source_name_.empty()) source_name_ = source.name();
    return;
  }
  const std::vector<bool> is_needed =
      complete_plan(source, needed_columns(fetched, std::vector(planned_columns, true)), plan);
  start(source, fetched, std::move(plan));
  ValueParser values(source, options_, currencies_);
  const Count rows_before = builder_->rows();
  TotalRows totals(plan_.values.size());
  for (; fetched.rows > 0; fetched = source.next(wanted)) {
    context_.check_stop();
    const ColumnBatch batch = needed_columns(fetched, is_needed);
    for (Mode mode = 0; mode < cells_.size(); ++mode)
      cells_[mode].read(batch.columns[mode], batch.rows, source);
    builder_->expect_rows(
        rows_before + source.expected_rows() * std::max<Count>(measures_.size(), 1),
        plan_.time.has_value());
    const bool is_added = try_add_by_columns(batch, source, values);
    if (!is_added) add_by_rows(batch, fetched, source, values, totals);
  }
  const bool expects_comma =
      schema_.saw_decimal_comma || (model_ != nullptr && model_->schema.saw_decimal_comma);
  values.finish(expects_comma ? ',' : source.decimal_mark());
  schema_.saw_decimal_comma = schema_.saw_decimal_comma || values.saw_decimal_comma();
  if (next_row_number_) next_row_number_ = source.next_number();
  add_source_notices(source.notices());
}

void ColumnReader::add_source_notices(std::vector<std::string> notices) {
  if (notices.empty()) return;
  ++sources_with_notices_;
  if (sources_with_notices_ <= kMostSourcesNoticed)
    std::ranges::move(notices, std::back_inserter(notices_));
}

Result<Dataset> ColumnReader::finish() && {
  if (!builder_ || builder_->rows() == 0) {
    throw DataError(fmt::format("{}: no row has {}a label for each mode", source_name_,
                                plan_.values.empty() ? "" : "a value and "));
  }
  times_.require_no_dates_as_numbers();
  builder_->scale_times(times_.seconds_per_count());
  schema_.columns->time_format = times_.format();
  if (zone_finder_) schema_.columns->time_zone = zone_finder_->choose(notices_);
  for (CellLabels& labels : cells_) {
    labels.finish(TimeZone(schema_.columns->time_zone));
    if (schema_.columns->time_format.empty()) schema_.columns->time_format = labels.time_format();
  }
  if (sources_with_notices_ > kMostSourcesNoticed)
    notices_.push_back(fmt::format("{} files had notices like these", sources_with_notices_));
  const bool has_words = !schema_.columns->words.empty();
  if (has_words) {
    unlabelled_.report(notices_, "skipped {} with an empty label or only stop words");
  } else {
    unlabelled_.report(notices_, "skipped {} with an empty label");
  }
  totals_.report(notices_, "skipped {} of totals");
  Result<Dataset> built = std::move(*builder_).build();
  std::vector<std::string>& merged = built.report.notices;
  if (plan_.values.empty() && schema_.repeats == Repeats::sum && !merged.empty()) {
    // Replace the builder's notices of merged rows. Counting words is expected, and needs none.
    merged.clear();
    if (!has_words)
      merged.emplace_back("each cell holds its number of rows; `weight=binary` makes that 1");
  }
  Report report{.notices = std::move(notices_)};
  return {report.take(std::move(built)).with_schema(std::move(schema_)), std::move(report)};
}

Repeats repeats_of_values(const InputOptions& options, const ModelColumns* model) {
  if (options.aggregate) return *options.aggregate;
  if (model != nullptr && model->schema.repeats != Repeats::count_once)
    return model->schema.repeats;
  return options.missing == Missing::ignore ? Repeats::mean : Repeats::sum;
}

}  // namespace cubesvd
