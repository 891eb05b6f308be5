#include "io/record_reader.hpp"

#include <algorithm>

#include "cubesvd/base/error.hpp"
#include "io/tally.hpp"
#include "io/value_parser.hpp"

namespace cubesvd {

void RecordReader::read(RecordSource& source) {
  const ColumnPlan plan = plan_columns(source, options_.columns);
  if (!builder_) {
    builder_.emplace(plan.modes, plan.values.empty() ? Repeats::count_once : Repeats::sum,
                     context_);
    source_name_ = source.name();
  }
  std::vector<std::string> measures(plan.values.size());
  std::ranges::transform(plan.values, measures.begin(),
                         [&](Count column) { return column_name(source, column); });

  ValueParser values(source, options_);
  Tally unlabelled;
  std::vector<std::string_view> labels(plan.modes.size());
  for (Record record = source.next(); !record.empty(); record = source.next()) {
    if (std::ranges::any_of(plan.labels, [&](Count column) { return record[column].empty(); })) {
      unlabelled.count(source);
      continue;
    }
    std::ranges::transform(plan.labels, labels.begin(),
                           [&](Count column) { return record[column]; });
    const auto time =
        plan.time ? std::optional(times_.parse(record[*plan.time], source)) : std::nullopt;
    if (plan.values.empty()) builder_->add(labels, 1, time);
    for (Count i = 0; i < plan.values.size(); ++i) {
      if (plan.values.size() > 1) labels.back() = measures[i];
      builder_->add(labels, values.parse(record, plan.values[i]).value_or(0), time);
    }
  }
  values.finish();
  std::ranges::move(source.notices(), std::back_inserter(notices_));
  unlabelled.report(notices_, "skipped {} with an empty label");
}

Result<Dataset> RecordReader::finish() && {
  if (!builder_ || builder_->rows() == 0) {
    throw DataError(fmt::format("{}: no row has a label for each mode", source_name_));
  }
  builder_->scale_times(times_.seconds_per_count());
  Result<Dataset> result = std::move(*builder_).build();
  result.report.notices.insert(result.report.notices.begin(), notices_.begin(), notices_.end());
  return result;
}

}  // namespace cubesvd
