#include "cubesvd/data/dataset_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "data/repeats.hpp"
#include "data/settle_labels.hpp"
#include "tensor/entry_order.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

Result<Dataset> with_merge_notice(Dataset data, Count rows) {
  Report report;
  if (const Count merged = rows - data.values().size(); merged > 0)
    report.notices.push_back(describe_merge(merged, data.schema().repeats));
  return {std::move(data), std::move(report)};
}

// For a data set that keeps no EventTable. The rows are merged into cells in place, to save memory.
Result<Dataset> merged_dataset(Vocabularies modes, Entries entries, Repeats repeats,
                               Buffer<double> times, const Context& context) {
  const Count rows = entries.size();
  if (!times.empty() && times.size() != rows) throw InvalidArgument("each entry needs one time");
  SparseTensor tensor =
      merge_repeats(shape_of(modes), std::move(entries), repeats, context, &times);
  Dataset data(std::move(modes), std::move(tensor), std::move(times));
  return with_merge_notice(std::move(data).with_schema({.repeats = repeats}), rows);
}

}  // namespace

DatasetBuilder::DatasetBuilder(std::vector<ModeSpec> modes, Repeats repeats, Context context)
    : modes_(std::move(modes)),
      repeats_(repeats),
      context_(std::move(context)),
      spellings_(modes_.size()),
      blanks_(modes_.size()),
      keeps_order_(modes_.size()),
      entries_(modes_.size()) {
  require_order(modes_.size());
}

void DatasetBuilder::add(std::span<const std::string_view> labels, double value,
                         std::optional<double> time) {
  if (labels.size() != modes_.size() ||
      std::ranges::any_of(labels, [](auto label) { return trim(label).empty(); })) {
    throw InvalidArgument("a row needs a label for each mode");
  }
  std::array<Index, kMaxOrder> codes{};
  for (Mode mode = 0; mode < labels.size(); ++mode)
    codes[mode] = spellings_[mode].intern(labels[mode]);
  add_coded(std::span(codes).first(labels.size()), value, time);
}

void DatasetBuilder::add_coded(std::span<const Index> codes, double value,
                               std::optional<double> time) {
  if (times_.size() != (time ? rows() : 0) || !std::isfinite(time.value_or(0))) {
    throw InvalidArgument("give a finite time for all rows or for none");
  }
  constexpr Count kRowsPerMemoryCheck = Count{1} << 14U;
  if (rows() % kRowsPerMemoryCheck == 0) require_memory();
  entries_.add(codes, value);
  if (time) times_.push_back(*time);
}

Buffer<Index> DatasetBuilder::codes_of(Mode mode, std::span<const std::string_view> labels) {
  const ThreadScope threads(context_);
  LabelTable& spellings = spellings_.at(mode);
  std::vector<Index>& blanks = blanks_[mode];
  const Index known = spellings.size();
  Buffer<Index> codes = spellings.intern_all(labels);
  for (Index code = known; code < spellings.size(); ++code) {
    if (is_missing_label(spellings[code])) blanks.push_back(code);
  }
  if (blanks.empty()) return codes;
  parallel_for(codes.size(), [&](Count i) {
    if (std::ranges::binary_search(blanks, codes[i])) codes[i] = kBlank;
  });
  return codes;
}

void DatasetBuilder::add_columns(std::span<const std::span<const Index>> codes,
                                 std::span<const double> values, std::span<const double> times) {
  const ThreadScope threads(context_);
  const Count count = codes.empty() ? 0 : codes[0].size();
  if (codes.size() != modes_.size() ||
      std::ranges::any_of(codes, [&](auto column) { return column.size() != count; }) ||
      (!values.empty() && values.size() != count))
    throw InvalidArgument("a row needs a label for each mode");
  const Count rows_with_time = times_.size() + times.size();
  if ((rows_with_time != 0 && rows_with_time != rows() + count) ||
      !parallel_all(times.size(), [times](Count i) { return std::isfinite(times[i]); }))
    throw InvalidArgument("give a finite time for all rows or for none");
  for (Mode mode = 0; mode < codes.size(); ++mode)
    parallel_append(entries_.coordinates[mode], codes[mode]);
  parallel_append(times_, times);
  entries_.values.resize(rows() + count);
  parallel_for(count, [added = entries_.values.data() + rows() - count, values](Count i) {
    added[i] = values.empty() ? 1 : values[i];
  });
  require_memory();
}

void DatasetBuilder::expect_rows(Count count, bool has_times) {
  reserve_entries(entries_, count, context_);
  if (has_times) times_.reserve(entries_.values.capacity());
}

void DatasetBuilder::scale_times(double factor) {
  if (factor == 1) return;
  for (double& time : times_) time *= factor;
}

void DatasetBuilder::relabel(Mode mode,
                             const std::function<std::string(std::string_view)>& new_label) {
  const LabelTable old = std::exchange(spellings_.at(mode), {});
  blanks_[mode].clear();
  std::vector<Index> renumbered(old.size());
  for (Index i = 0; i < old.size(); ++i) {
    if (!trim(old[i]).empty()) renumbered[i] = spellings_[mode].intern(new_label(old[i]));
  }
  for (Index& index : entries_.coordinates[mode]) index = renumbered[index];
}

void DatasetBuilder::require_memory() const {
  // A rough allowance: `build` also holds each label normalised, case-folded and in its Vocabulary.
  constexpr double kCopiesOfEachLabel = 4;
  double bytes = sorting_memory(modes_.size(), rows());
  for (const LabelTable& table : spellings_) bytes += kCopiesOfEachLabel * table.memory();
  context_.require_memory(bytes, fmt::format("reading the first {} entries", rows()));
  context_.check_stop();
}

Result<Dataset> DatasetBuilder::build() && {
  if (rows() == 0) throw DataError("there are no entries");
  const ThreadScope threads(context_);
  Vocabularies modes(modes_.size(), Vocabulary({}, {}));
  for_each_part(modes.size(), [&](Mode mode) {
    modes[mode] = settle_labels(modes_[mode], spellings_[mode], entries_.coordinates[mode],
                                keeps_order_[mode]);
  });
  spellings_.clear();
  if (keeps_events_) {
    const Count event_count = rows();
    EventTable events(shape_of(modes), std::exchange(entries_, Entries()), times_, context_);
    return with_merge_notice({std::move(modes), std::move(events), repeats_, context_},
                             event_count);
  }
  return merged_dataset(std::move(modes), std::move(entries_), repeats_, std::move(times_),
                        context_);
}

Result<Dataset> make_dataset(Vocabularies modes, Entries entries, Repeats repeats,
                             std::span<const double> times, const Context& context) {
  return merged_dataset(std::move(modes), std::move(entries), repeats, {times.begin(), times.end()},
                        context);
}

}  // namespace cubesvd
