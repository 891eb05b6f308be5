#include "io/columns/column_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"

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

}  // namespace

ColumnReader::ColumnReader(const InputOptions& options, const ModelColumns* model,
                           const Context& context)
    : options_(model != nullptr ? model->complete(options) : options),
      model_(model),
      context_(context),
      times_(options_.columns) {}

void ColumnReader::start(const BatchSource& source) {
  const std::string before = describe(plan_);
  plan_ = model_ != nullptr ? model_->plan(source, options_.columns)
                            : plan_columns(source, options_.columns);
  if (builder_ && describe(plan_) != before) {
    throw DataError(fmt::format("{} has the modes {}, but {} has {}", source.name(),
                                describe(plan_), source_name_, before));
  }
  const bool is_first = !builder_;
  if (is_first) {
    source_name_ = source.name();
    notices_ = plan_.notices;
    schema_.columns = resolved(source, options_.columns, plan_);
    schema_.table = layout_to_keep(options_.table, *schema_.columns);
    schema_.repeats = repeats();
    builder_.emplace(plan_.modes, schema_.repeats, context_);
    cell_.resize(plan_.modes.size());
    for (Mode mode = 0; mode < cell_.size() - (plan_.measures.empty() ? 0 : 1); ++mode)
      cells_.emplace_back(mode, plan_.modes[mode], *schema_.columns, *builder_);
    const std::vector<std::string_view> measures(plan_.measures.begin(), plan_.measures.end());
    if (!measures.empty()) measures_ = builder_->codes_of(cells_.size(), measures);
  }
  for (Mode mode = 0; const CellKind& kind : plan_.kinds) {
    if (!is_first && !kind.separator.empty() && !cells_[mode].is_list()) {
      throw DataError(
          fmt::format("{}: the column {} holds lists, but was not taken for lists in {}; give its "
                      "separator with `list`",
                      source.name(), in_quotes(plan_.modes[mode].name), source_name_));
    }
    if (!kind.separator.empty()) cells_[mode].set_separator(kind.separator);
    mode += kind.modes();
  }
}

Repeats ColumnReader::repeats() const {
  if (!plan_.values.empty())
    return repeats_of_values(options_, model_ != nullptr ? &model_->schema : nullptr);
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

// The labels of each mode, then the values, then the time.
std::vector<ColumnRequest> ColumnReader::requests() const {
  std::vector<ColumnRequest> all;
  for (Count i = 0; const CellKind& kind : plan_.kinds)
    all.insert(all.end(), kind.modes(),
               {plan_.labels[i++], kind.units.empty() ? ColumnUse::labels : ColumnUse::times});
  for (const Count column : plan_.values) all.push_back({column, ColumnUse::values});
  if (plan_.time) all.push_back({*plan_.time, ColumnUse::times});
  return all;
}

void ColumnReader::read(BatchSource& source) {
  start(source);
  const std::vector<ColumnRequest> wanted = requests();
  ValueParser values(source, options_);
  const Count rows_before = builder_->rows();
  for (ColumnBatch batch; (batch = checked_batch(source, wanted)).rows > 0; context_.check_stop()) {
    for (Mode mode = 0; mode < cells_.size(); ++mode)
      cells_[mode].read(batch.columns[mode], batch.rows, source);
    builder_->expect_rows(rows_before + source.expected_rows(), plan_.time.has_value());
    if (read_columns(batch, source, values)) continue;
    for (Row row{source, 0}; row.number < batch.rows; ++row.number)
      has_labels(row) ? read_row(batch, row, values) : unlabelled_.count(row);
  }
  const bool expects_comma =
      schema_.saw_decimal_comma || (model_ != nullptr && model_->schema.saw_decimal_comma);
  values.finish(expects_comma ? ',' : source.decimal_mark());
  schema_.saw_decimal_comma = schema_.saw_decimal_comma || values.saw_decimal_comma();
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

void ColumnReader::read_row(const ColumnBatch& batch, const Row& row, ValueParser& values) {
  const auto time =
      plan_.time ? std::optional(times_.require(batch.columns.back(), row)) : std::nullopt;
  if (plan_.values.empty()) add(row.number, 0, 1, time);
  for (Count i = 0; i < plan_.values.size(); ++i) {
    if (!measures_.empty()) cell_.back() = measures_[i];
    const auto value = values.read(batch.columns[cells_.size() + i], plan_.values[i], row.number);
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
  builder_->scale_times(times_.seconds_per_count());
  schema_.columns->time_format = times_.format();
  for (CellLabels& labels : cells_) {
    labels.finish();
    if (schema_.columns->time_format.empty()) schema_.columns->time_format = labels.time_format();
  }
  if (sources_with_notices_ > kMostSourcesNoticed)
    notices_.push_back(fmt::format("{} files had notices like these", sources_with_notices_));
  const bool has_words = !schema_.columns->words.empty();
  has_words ? unlabelled_.report(notices_, "skipped {} with an empty label or only stop words")
            : unlabelled_.report(notices_, "skipped {} with an empty label");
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

Repeats repeats_of_values(const InputOptions& options, const Schema* model) {
  if (options.aggregate) return *options.aggregate;
  if (model != nullptr && model->repeats != Repeats::count_once) return model->repeats;
  return options.missing == Missing::ignore ? Repeats::mean : Repeats::sum;
}

}  // namespace cubesvd
