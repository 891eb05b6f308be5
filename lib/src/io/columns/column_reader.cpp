#include "io/columns/column_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "io/columns/list_cell.hpp"
#include "io/columns/value_columns.hpp"

namespace cubesvd {
namespace {

constexpr Count kMostSourcesNoticed = 3;

std::string describe(const ColumnPlan& plan) {
  std::string text;
  for (const ModeSpec& mode : plan.modes) text += (text.empty() ? "" : ", ") + fold_case(mode.name);
  return text + (plan.time ? " with times" : "");
}

// Where every column has a name, that there is a header goes without saying.
TableOptions layout_to_keep(TableOptions table, const ColumnOptions& columns) {
  if (std::ranges::none_of(columns.modes, is_position)) table.has_header.reset();
  return table;
}

// A user, an item and a tag, and perhaps periods of time.
bool are_tagging_modes(std::span<const ModeSpec> modes) {
  std::vector<Role> roles;
  for (const ModeSpec& mode : modes) {
    if (!mode.period) roles.push_back(role_of(mode.name));
  }
  return roles.size() == 3 && std::ranges::count(roles, Role::user) == 1 &&
         std::ranges::count(roles, Role::tag) == 1;
}

// The labels of each mode, then the values and the candidates for them, then the time.
std::vector<ColumnRequest> requests_of(const ColumnPlan& plan) {
  std::vector<ColumnRequest> all;
  for (Count i = 0; const CellKind& kind : plan.kinds)
    all.insert(all.end(), kind.modes(),
               {plan.labels[i++], kind.units.empty() ? ColumnUse::labels : ColumnUse::times});
  for (const auto& columns : {plan.values, plan.candidates}) {
    for (const Count column : columns) all.push_back({column, ColumnUse::values});
  }
  if (plan.time) all.push_back({*plan.time, ColumnUse::times});
  return all;
}

// When rows go by their number, no column of labels is read. The first column is fetched all the
// same, since a row of totals says "Total" there.
void request_row_titles(const BatchSource& source, std::vector<ColumnRequest>& requests) {
  const LabelType::Kind kind = source.type(0).kind;
  const bool is_plain = (kind == LabelType::Kind::text || kind == LabelType::Kind::unknown) &&
                        source.list_separator(0).empty();
  if (std::ranges::count(requests, 0, &ColumnRequest::position) == 0 && is_plain)
    requests.push_back({0, ColumnUse::values});
}

// Reads a column as lists if its source or its first cells show that it holds them.
void take_evident_lists(const BatchSource& source, const ColumnBatch& first, ColumnPlan& plan) {
  for (Count i = 0, mode = 0; i < plan.kinds.size(); mode += plan.kinds[i++].modes()) {
    CellKind& kind = plan.kinds[i];
    const Count column = plan.labels[i];
    const bool is_given =
        std::ranges::count(plan.given_lists, column) > 0 && source.list_separator(column).empty();
    if (kind.is_text) kind.separator = source.list_separator(column);
    if (is_given || kind.is_text || !kind.units.empty()) continue;
    std::string separator = evident_separator(source, column, first.columns[mode], first.rows);
    if (separator.empty()) continue;
    if (kind.separator.empty())
      plan.notices.push_back(fmt::format("the column {} holds lists, and each item is a label",
                                         in_quotes(column_name(source, column))));
    kind.separator = std::move(separator);
  }
}

// Decides what only the data can tell. Returns whether each column of a batch is still needed.
std::vector<bool> complete_plan(const BatchSource& source, const ColumnBatch& first,
                                ColumnPlan& plan) {
  take_evident_lists(source, first, plan);
  std::vector is_needed(first.columns.size(), true);
  if (plan.candidates.empty()) return is_needed;
  const Count start = first.columns.size() - (plan.time ? 1 : 0) - plan.candidates.size();
  const std::vector<bool> is_taken =
      take_numeric_candidates(source, std::span(first.columns).subspan(start), first.rows, plan);
  for (Count i = 0; i < is_taken.size(); ++i) is_needed[start + i] = is_taken[i];
  return is_needed;
}

ColumnBatch needed_columns(const ColumnBatch& batch, const std::vector<bool>& is_needed) {
  ColumnBatch needed{batch.rows};
  for (Count i = 0; i < is_needed.size(); ++i) {
    if (is_needed[i]) needed.columns.push_back(batch.columns[i]);
  }
  return needed;
}

// The type that the labels of a column keep. Words and periods are made by us.
LabelType type_to_keep(const BatchSource& source, Count column, const CellKind& kind) {
  if (kind.is_text) return {LabelType::Kind::text};
  const bool is_split_by_us = !kind.separator.empty() && source.list_separator(column).empty();
  return is_split_by_us || !kind.units.empty() ? LabelType{} : source.type(column);
}

// New rows for a model are numbered on from its own.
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
  for (Count i = 0, mode = 0; i < plan.kinds.size(); mode += plan.kinds[i++].modes()) {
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
  cell_.resize(plan_.modes.size());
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
  for (Count i = 0, mode = 0; i < plan.kinds.size(); mode += plan.kinds[i++].modes()) {
    if (plan.kinds[i].units.empty())
      contents.emplace_back(source, plan.labels[i], first.columns[mode], first.rows);
  }
  if (builder_) {
    require_like_first(source, plan, contents);
  } else {
    contents_ = std::move(contents);
  }
  plan_ = std::move(plan);
  if (!builder_) start_first(source);
  for (Count i = 0, mode = 0; i < plan_.kinds.size(); mode += plan_.kinds[i++].modes()) {
    const CellKind& kind = plan_.kinds[i];
    if (!kind.separator.empty()) cells_[mode].set_separator(kind.separator);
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
  // Before format 2, rows were never counted.
  return model_->schema.is_recorded && model_->schema.repeats != Repeats::count_once
             ? Repeats::sum
             : Repeats::count_once;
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
    if (!read_columns(batch, source, values)) read_rows(batch, fetched, source, values, totals);
  }
  const bool expects_comma =
      schema_.saw_decimal_comma || (model_ != nullptr && model_->schema.saw_decimal_comma);
  values.finish(expects_comma ? ',' : source.decimal_mark());
  schema_.saw_decimal_comma = schema_.saw_decimal_comma || values.saw_decimal_comma();
  if (next_row_number_) next_row_number_ = source.next_number();
  add_source_notices(source.notices());
}

void ColumnReader::add_source_notices(std::vector<std::string> notices) {
  if (!notices.empty() && ++sources_with_notices_ <= kMostSourcesNoticed)
    std::ranges::move(notices, std::back_inserter(notices_));
}

bool ColumnReader::has_labels(const Row& row) const {
  auto entries = static_cast<double>(std::max<Count>(plan_.values.size(), 1));
  for (const CellLabels& labels : cells_) entries *= static_cast<double>(labels[row.number].size());
  if (entries > kMaxEntriesPerRow) {
    throw LimitExceeded(
        fmt::format("{}: the lists and words of this row give {} entries, and the limit is {}",
                    row.where(), entries, kMaxEntriesPerRow));
  }
  return entries > 0;
}

bool ColumnReader::read_columns(const ColumnBatch& batch, const BatchSource& source,
                                ValueParser& values) {
  if (!measures_.empty()) return false;
  std::vector<std::span<const Index>> codes;
  for (const CellLabels& labels : cells_) {
    if (codes.emplace_back(labels.one_per_row()).empty()) return false;
  }
  batch_times_.resize(plan_.time ? batch.rows : 0);
  batch_values_.resize(plan_.values.empty() ? 0 : batch.rows);
  if (plan_.time) times_.require_all(batch.columns.back(), source, batch_times_);
  if (plan_.values.empty() ||
      values.read_all(batch.columns[cells_.size()], plan_.values[0], batch_values_)) {
    builder_->add_columns(codes, batch_values_, batch_times_);
    return true;
  }
  for (Count row = 0; row < batch.rows; ++row) {
    const bool is_missing = std::isnan(batch_values_[row]);
    if (!is_missing || options_.missing == Missing::zero)
      add(row, 0, is_missing ? 0 : batch_values_[row],
          plan_.time ? std::optional(batch_times_[row]) : std::nullopt);
  }
  return true;
}

void ColumnReader::read_rows(const ColumnBatch& batch, const ColumnBatch& fetched,
                             const BatchSource& source, ValueParser& values, TotalRows& totals) {
  batch_values_.resize(batch.rows * plan_.values.size());
  if (!plan_.values.empty())
    values.read_plain(std::span(batch.columns).subspan(cells_.size(), plan_.values.size()),
                      batch_values_);
  for (Row row{source, 0}; row.number < batch.rows; ++row.number) {
    if (!has_labels(row)) {
      unlabelled_.count(row);
      continue;
    }
    read_values(batch, row.number, values);
    const bool is_total = !measures_.empty() && totals.is_total(row_values_, fetched, row.number);
    if (is_total) {
      totals_.count(row);
    } else {
      add_row(batch, row);
    }
  }
}

void ColumnReader::read_values(const ColumnBatch& batch, Count row, ValueParser& values) {
  row_values_.resize(plan_.values.size());
  for (Count i = 0; i < row_values_.size(); ++i) {
    const double plain = batch_values_[row * row_values_.size() + i];
    row_values_[i] = std::isnan(plain)
                         ? values.read(batch.columns[cells_.size() + i], plan_.values[i], row)
                         : plain;
  }
}

void ColumnReader::add_row(const ColumnBatch& batch, const Row& row) {
  const auto time =
      plan_.time ? std::optional(times_.require(batch.columns.back(), row)) : std::nullopt;
  if (plan_.values.empty()) add(row.number, 0, 1, time);
  for (Count i = 0; i < plan_.values.size(); ++i) {
    if (!measures_.empty()) cell_.back() = measures_[i];
    const std::optional<double> value = row_values_[i];
    if (value || options_.missing == Missing::zero) add(row.number, 0, value.value_or(0), time);
  }
}

void ColumnReader::add(Count row, Mode mode, double value, std::optional<double> time) {
  for (; mode < cells_.size() && cells_[mode][row].size() == 1; ++mode)
    cell_[mode] = cells_[mode][row][0];
  if (mode == cells_.size()) return builder_->add_coded(cell_, value, time);
  for (const Index code : cells_[mode][row]) {
    cell_[mode] = code;
    add(row, mode + 1, value, time);
  }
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
  has_words ? unlabelled_.report(notices_, "skipped {} with an empty label or only stop words")
            : unlabelled_.report(notices_, "skipped {} with an empty label");
  totals_.report(notices_, "skipped {} of totals");
  Result<Dataset> built = std::move(*builder_).build();
  std::vector<std::string>& merged = built.report.notices;
  if (plan_.values.empty() && schema_.repeats == Repeats::sum && !merged.empty()) {
    // That words are counted goes without saying.
    merged.assign(has_words ? 0 : 1,
                  "each cell holds its number of rows; `weight=binary` makes that 1");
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
