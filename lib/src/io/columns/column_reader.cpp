#include "io/columns/column_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"

namespace cubesvd {
namespace {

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

}  // namespace

ColumnReader::ColumnReader(const InputOptions& options, const ModelColumns* model,
                           const Context& context)
    : options_(model != nullptr ? model->complete(options) : options),
      model_(model),
      context_(context),
      times_(options_.columns.time_format) {}

void ColumnReader::start(const BatchSource& source) {
  const std::string before = describe(plan_);
  plan_ = model_ != nullptr ? model_->plan(source, options_.columns)
                            : plan_columns(source, options_.columns);
  if (builder_) {
    if (describe(plan_) == before) return;
    throw DataError(fmt::format("{} has the modes {}, but {} has {}", source.name(),
                                describe(plan_), source_name_, before));
  }
  source_name_ = source.name();
  notices_ = plan_.notices;
  schema_.columns = resolved(source, options_.columns, plan_);
  schema_.table = layout_to_keep(options_.table, *schema_.columns);

  if (plan_.values.empty() && !schema_.columns->words.empty()) text_rows_.emplace();
  builder_.emplace(plan_.modes,
                   plan_.values.empty() && !text_rows_ ? Repeats::count_once : Repeats::sum,
                   context_);
  for (const CellKind& kind : plan_.kinds)
    cells_.emplace_back(cells_.size(), kind, options_.columns, *builder_);
  cell_.resize(plan_.modes.size());
  if (!plan_.has_measure_mode()) return;
  TextBuffer names;
  for (const Count column : plan_.values) names.add(column_name(source, column));
  measures_ = builder_->codes_of(cells_.size(), names.column().cells);
}

// The labels, then the values, then the time.
std::vector<ColumnRequest> ColumnReader::requests() const {
  std::vector<ColumnRequest> all;
  for (Mode mode = 0; mode < plan_.labels.size(); ++mode)
    all.push_back(
        {plan_.labels[mode], plan_.kinds[mode].unit ? ColumnUse::times : ColumnUse::labels});
  for (const Count column : plan_.values) all.push_back({column, ColumnUse::values});
  if (plan_.time) all.push_back({*plan_.time, ColumnUse::times});
  return all;
}

void ColumnReader::read(BatchSource& source) {
  start(source);
  const std::vector<ColumnRequest> wanted = requests();
  ValueParser values(source, options_);
  Tally unlabelled;
  Tally repeated;
  for (ColumnBatch batch; (batch = checked_batch(source, wanted)).rows > 0; context_.check_stop()) {
    for (Mode mode = 0; mode < cells_.size(); ++mode)
      cells_[mode].read(batch.columns[mode], batch.rows, source);
    for (Row row{source, 0}; row.number < batch.rows; ++row.number) {
      if (!has_labels(row)) {
        unlabelled.count(row);
      } else if (text_rows_ && is_repeated_text(batch, row.number)) {
        repeated.count(row);
      } else {
        read_row(batch, row, values);
      }
    }
  }
  values.finish();

  std::ranges::move(source.notices(), std::back_inserter(notices_));
  if (schema_.columns->words.empty()) {
    unlabelled.report(notices_, "skipped {} with an empty label");
  } else {
    unlabelled.report(notices_, "skipped {} with an empty label or only stop words");
  }
  repeated.report(notices_,
                  "skipped {} that repeat earlier ones, since each distinct row counts 1");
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

bool ColumnReader::is_repeated_text(const ColumnBatch& batch, Count row) {
  std::string key;
  std::string scratch;
  for (Mode mode = 0; mode < cells_.size(); ++mode)
    key += normalize_label(cell_text(batch.columns[mode], row, scratch)) + '\0';
  const Index known = text_rows_->size();
  context_.require_memory(2 * text_rows_->memory(), "reading the texts");
  return text_rows_->intern(key) < known;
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
  const bool counts_words = std::exchange(text_rows_, std::nullopt).has_value();
  builder_->scale_times(times_.seconds_per_count());
  for (CellLabels& labels : cells_) labels.finish();

  Report report{.notices = std::move(notices_)};
  Result<Dataset> built = std::move(*builder_).build();
  // That words are counted needs no notice.
  if (counts_words) built.report.notices.clear();
  return {report.take(std::move(built)).with_schema(std::move(schema_)), std::move(report)};
}

}  // namespace cubesvd
