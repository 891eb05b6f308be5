#include "io/record_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "io/tally.hpp"
#include "io/value_parser.hpp"

namespace cubesvd {
namespace {

std::string describe(const ColumnPlan& plan) {
  std::string text;
  for (const ModeSpec& mode : plan.modes) text += (text.empty() ? "" : ", ") + fold_case(mode.name);
  return text + (plan.time ? " with times" : "");
}

}  // namespace

void RecordReader::start(const RecordSource& source) {
  const std::string before = describe(plan_);
  plan_ = plan_columns(source, options_.columns);
  if (builder_) {
    if (describe(plan_) == before) return;
    throw DataError(fmt::format("{} has the modes {}, but {} has {}", source.name(),
                                describe(plan_), source_name_, before));
  }
  source_name_ = source.name();
  for (const CellKind& kind : plan_.kinds) cells_.emplace_back(kind, options_.columns);
  for (const Count column : plan_.values) measures_.push_back(column_name(source, column));
  found_.resize(cells_.size());
  labels_.resize(plan_.modes.size());
  if (plan_.values.empty() && std::ranges::any_of(plan_.kinds, &CellKind::is_text))
    text_rows_.emplace();
  builder_.emplace(plan_.modes,
                   plan_.values.empty() && !text_rows_ ? Repeats::count_once : Repeats::sum,
                   context_);
}

void RecordReader::read(RecordSource& source) {
  start(source);
  ValueParser values(source, options_);
  Tally unlabelled;
  Tally repeated;
  for (Record record = source.next(); !record.empty(); record = source.next()) {
    if (!find_labels(record, source)) {
      unlabelled.count(source);
      continue;
    }
    if (text_rows_ && is_repeated_text(record)) {
      repeated.count(source);
      continue;
    }
    const auto time =
        plan_.time ? std::optional(times_.parse(record[*plan_.time], source)) : std::nullopt;
    if (plan_.values.empty()) add(0, 1, time);
    for (Count i = 0; i < plan_.values.size(); ++i) {
      if (plan_.values.size() > 1) labels_.back() = measures_[i];
      const std::optional<double> value = values.parse(record, plan_.values[i]);
      if (value || options_.missing == Missing::zero) add(0, value.value_or(0), time);
    }
  }
  values.finish();
  std::ranges::move(source.notices(), std::back_inserter(notices_));
  if (options_.columns.words.empty()) {
    unlabelled.report(notices_, "skipped {} with an empty label");
  } else {
    unlabelled.report(notices_, "skipped {} with an empty label or only stop words");
  }
  repeated.report(notices_,
                  "skipped {} that repeat earlier ones, since each distinct row counts 1");
}

bool RecordReader::find_labels(Record record, const RecordSource& source) {
  auto entries = static_cast<double>(std::max<Count>(plan_.values.size(), 1));
  for (Mode mode = 0; mode < cells_.size(); ++mode) {
    found_[mode] = cells_[mode].read(record[plan_.labels[mode]], source);
    entries *= static_cast<double>(found_[mode].size());
  }
  if (entries > kMaxEntriesPerRow) {
    throw LimitExceeded(
        fmt::format("{}: the lists and words of this row give {} entries, and the limit is {}",
                    source.where(), entries, kMaxEntriesPerRow));
  }
  return entries > 0;
}

bool RecordReader::is_repeated_text(Record record) {
  std::string row;
  for (const Count column : plan_.labels) row += normalize_label(record[column]) + '\0';
  const Index known = text_rows_->size();
  context_.require_memory(2 * text_rows_->memory(), "reading the texts");
  return text_rows_->intern(row) < known;
}

void RecordReader::add(Mode mode, double value, std::optional<double> time) {
  for (; mode < found_.size() && found_[mode].size() == 1; ++mode) labels_[mode] = found_[mode][0];
  if (mode == found_.size()) return builder_->add(labels_, value, time);
  for (const std::string_view label : found_[mode]) {
    labels_[mode] = label;
    add(mode + 1, value, time);
  }
}

Result<Dataset> RecordReader::finish() && {
  if (!builder_ || builder_->rows() == 0) {
    throw DataError(fmt::format("{}: no row has {}a label for each mode", source_name_,
                                plan_.values.empty() ? "" : "a value and "));
  }
  text_rows_.reset();
  builder_->scale_times(times_.seconds_per_count());
  for (Mode mode = 0; mode < cells_.size(); ++mode) {
    if (const auto final_label = cells_[mode].final_labels()) builder_->relabel(mode, final_label);
  }
  Result<Dataset> result = std::move(*builder_).build();
  // That words are counted needs no notice.
  if (!options_.columns.words.empty() && plan_.values.empty()) result.report.notices.clear();
  result.report.notices.insert(result.report.notices.begin(), notices_.begin(), notices_.end());
  return result;
}

}  // namespace cubesvd
