#include "cubesvd/data/dataset_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "data/calendar.hpp"
#include "data/repeats.hpp"
#include "tensor/entry_order.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

// Numbers first and by value, so that years and wavelengths come in their own order.
std::vector<Index> natural_order(const ModeSpec& spec, const LabelTable& keys) {
  std::vector<std::pair<double, Index>> sorted(keys.size());
  for (Index i = 0; i < keys.size(); ++i) {
    const double number = to_number(keys[i]).value_or(NAN);
    sorted[i] = {std::isfinite(number) ? number : std::numeric_limits<double>::infinity(), i};
  }
  for (double place = 0;
       const std::string_view name : period_names(spec.period.value_or(TimeUnit::day))) {
    if (const auto key = keys.find(spec.key(name))) sorted[*key].first = ++place;
  }
  std::ranges::sort(sorted, [&](const auto& a, const auto& b) {
    return a.first != b.first ? a.first < b.first : keys[a.second] < keys[b.second];
  });
  std::vector<Index> order(keys.size());
  std::ranges::transform(sorted, order.begin(), &std::pair<double, Index>::second);
  return order;
}

// Merges the spellings of each label, and renumbers `indices` from spellings to labels.
Vocabulary settle_labels(ModeSpec spec, const LabelTable& spellings, std::span<Index> indices) {
  std::vector<Count> spelling_uses(spellings.size(), 0);
  for (const Index index : indices) ++spelling_uses.at(index);

  LabelTable forms;
  std::vector<Count> uses;
  std::vector<Index> renumbered(spellings.size(), 0);
  for (Index i = 0; i < spellings.size(); ++i) {
    if (spelling_uses[i] == 0) continue;
    renumbered[i] = forms.intern(normalize_label(spellings[i]));
    uses.resize(forms.size(), 0);
    uses[renumbered[i]] += spelling_uses[i];
  }

  LabelTable keys;
  std::vector<Index> key_of(forms.size());
  std::vector<Index> usual_form;
  for (Index form = 0; form < forms.size(); ++form) {
    key_of[form] = keys.intern(spec.key(forms[form]));
    usual_form.resize(keys.size(), form);
    Index& usual = usual_form[key_of[form]];
    // On a tie the later in byte order wins, which is the one in lower case.
    if (std::pair(uses[form], forms[form]) > std::pair(uses[usual], forms[usual])) usual = form;
  }

  std::vector<std::string> labels;
  std::vector<Index> place(keys.size());
  for (const Index key : natural_order(spec, keys)) {
    place[key] = static_cast<Index>(labels.size());
    labels.emplace_back(forms[usual_form[key]]);
  }
  for (Index& index : renumbered) index = place[key_of[index]];
  for (Index& index : indices) index = renumbered[index];
  return {std::move(spec), std::move(labels)};
}

Buffer<double> latest_times(const Entries& entries, const Shape& shape,
                            std::span<const double> times) {
  if (times.empty()) return {};
  const std::vector<Mode> modes = all_modes(shape.size());
  const Runs cells = sort_into_runs(entries, shape, modes, modes.size());
  Buffer<double> latest(cells.size(), std::numeric_limits<double>::lowest());
  parallel_for(latest.size(), [&](Count cell) {
    for (const Count entry : cells[cell]) latest[cell] = std::max(latest[cell], times[entry]);
  });
  return latest;
}

}  // namespace

DatasetBuilder::DatasetBuilder(std::vector<ModeSpec> modes, Repeats repeats, Context context)
    : modes_(std::move(modes)),
      repeats_(repeats),
      context_(std::move(context)),
      spellings_(modes_.size()),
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
  if (rows() % (1U << 14U) == 0) require_memory();
  entries_.add(codes, value);
  if (time) times_.push_back(*time);
}

void DatasetBuilder::scale_times(double factor) {
  for (double& time : times_) time *= factor;
}

void DatasetBuilder::relabel(Mode mode,
                             const std::function<std::string(std::string_view)>& new_label) {
  const LabelTable old = std::exchange(spellings_.at(mode), {});
  std::vector<Index> renumbered(old.size());
  for (Index i = 0; i < old.size(); ++i) renumbered[i] = spellings_[mode].intern(new_label(old[i]));
  for (Index& index : entries_.coordinates[mode]) index = renumbered[index];
}

void DatasetBuilder::require_memory() const {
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
    modes[mode] = settle_labels(modes_[mode], spellings_[mode], entries_.coordinates[mode]);
  });
  spellings_.clear();
  return make_dataset(std::move(modes), std::move(entries_), repeats_, times_, context_);
}

Result<Dataset> make_dataset(Vocabularies modes, Entries entries, Repeats repeats,
                             std::span<const double> times, const Context& context) {
  const Count rows = entries.size();
  if (!times.empty() && times.size() != rows) throw InvalidArgument("each entry needs one time");
  const ThreadScope threads(context);
  const Shape shape = shape_of(modes);
  require_inside(shape, entries);
  Buffer<double> latest = latest_times(entries, shape, times);
  SparseTensor tensor = merge_repeats(shape, std::move(entries), repeats, context);
  Report report;
  if (tensor.size() < rows) report.notices.push_back(describe_merge(rows - tensor.size(), repeats));
  return {Dataset(std::move(modes), std::move(tensor), std::move(latest))
              .with_schema({.repeats = repeats}),
          std::move(report)};
}

}  // namespace cubesvd
