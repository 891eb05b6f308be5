#include "rank/signals/signal.hpp"
#include "tensor/shape.hpp"

// Where a given mode and the ranked one hold the same things, as the head and the tail of a fact
// do: whether the data has the row the other way round.
namespace cubesvd {
namespace {

void fill_mirror(Mode given_mode, const QueryContext& context, const Pool& pool,
                 FeatureColumns columns) {
  const auto [is_mirrored, mirrored_rows, is_same_label] = columns.first<3>();
  const TableIndex& index = context.index;
  const Mode answer_mode = context.query.mode;
  const std::optional<Index> label = context.query.labels[given_mode];
  const auto& same_labels = index.roles().same_labels;
  if (!label || index.entries(given_mode)[*label] == 0 ||
      !same_labels.contains({given_mode, answer_mode}))
    return;
  const std::optional<Index> label_as_answer = same_labels.at({given_mode, answer_mode}).at(*label);
  if (!label_as_answer) return;

  const auto& answers_as_labels = same_labels.at({answer_mode, given_mode});
  Shape mirrored_cell = context.cell.value_or(Shape(index.order()));
  mirrored_cell[answer_mode] = *label_as_answer;
  for (Count slot = 0; slot < pool.size(); ++slot) {
    const Index answer = pool.label(slot);
    if (answer == *label_as_answer) is_same_label.set(slot, 1);
    const std::optional<Index> answer_as_label = answers_as_labels.at(answer);
    if (!answer_as_label) continue;
    const double rows = index.pairs(given_mode, answer_mode)[answer_as_label].at(*label_as_answer);
    mirrored_rows.set(slot, rows);
    mirrored_cell[given_mode] = *answer_as_label;
    if (context.cell && rows > 0 && index.value(mirrored_cell) > 0) is_mirrored.set(slot, 1);
  }
}

std::vector<Explanation> explain_mirror(const QueryContext& context, Index /*answer*/,
                                        const FeatureLookup& /*value_of*/) {
  std::vector<Explanation> all;
  all.reserve(context.other_modes.size());
  for (const Mode mode : context.other_modes) {
    all.push_back({{"the data links it with {label} the other way round", mode},
                   for_mode({"is_mirrored", "mirrored_rows"}, mode)});
  }
  return all;
}

Signal make_mirror(const RankingSetup& setup) {
  Signal signal{.explain = explain_mirror};
  for (const Mode mode : other_modes(setup.index.order(), setup.mode)) {
    signal.features.push_back({for_mode({"is_mirrored", "mirrored_rows", "is_same_label"}, mode),
                               std::bind_front(fill_mirror, mode)});
  }
  return signal;
}

}  // namespace

SignalRow mirror_signal() { return {"mirror", make_mirror, Task::column}; }

}  // namespace cubesvd
