#include "rank/signals/signal.hpp"
#include "tensor/shape.hpp"

// How often the answer occurs, overall and together with each given label.
namespace cubesvd {
namespace {

void fill_answer_share(const QueryContext& context, const Pool& pool, FeatureColumns columns) {
  const PatchedArray<double>& totals = context.index.totals(context.query.mode);
  for (Count slot = 0; slot < pool.size(); ++slot)
    columns[0].set(slot, totals[pool.label(slot)] / context.index.total());
}

void fill_co_occurrences(Mode given_mode, const QueryContext& context, const Pool& pool,
                         FeatureColumns columns) {
  const auto [pair_rows, share_of_label, share_of_answer, lift, label_rows, label_answers,
              answer_labels] = columns.first<7>();
  const TableIndex& index = context.index;
  const PatchedRows& labels_of_answers = index.pairs(context.query.mode, given_mode);
  for (Count slot = 0; slot < pool.size(); ++slot)
    answer_labels.set(slot, static_cast<double>(labels_of_answers[pool.label(slot)].size()));

  const std::optional<Index> label = context.query.labels[given_mode];
  const SparseRow counts = context.answers_with(given_mode);
  if (!label || counts.size() == 0) return;
  const double label_total = index.totals(given_mode)[*label];
  label_rows.set_all(label_total);
  label_answers.set_all(static_cast<double>(counts.size()));
  for (Count slot = 0; slot < pool.size(); ++slot) {
    const double together = counts.at(pool.label(slot));
    const double answer_total = index.totals(context.query.mode)[pool.label(slot)];
    const double expected_by_chance = label_total * answer_total / index.total();
    pair_rows.set(slot, together);
    share_of_label.set(slot, together / label_total);
    share_of_answer.set(slot, together / (answer_total + 1));
    lift.set(slot, together / (1 + expected_by_chance));
  }
}

std::vector<Explanation> explain_counts(const QueryContext& context, Index answer,
                                        const FeatureLookup& /*value_of*/) {
  std::vector<Explanation> all{{popularity_reason(context, answer), {"answer_share"}}};
  for (const Mode mode : context.other_modes) {
    all.push_back({co_occurrence_reason(context, mode, answer),
                   for_mode({"pair_rows", "share_of_label", "share_of_answer", "lift"}, mode)});
  }
  return all;
}

Signal make_counts(const RankingSetup& setup) {
  Signal signal{.features = {{{"answer_share"}, fill_answer_share}}, .explain = explain_counts};
  for (const Mode mode : other_modes(setup.index.order(), setup.mode)) {
    signal.features.push_back({for_mode({"pair_rows", "share_of_label", "share_of_answer", "lift",
                                         "label_rows", "label_answers", "answer_labels"},
                                        mode),
                               std::bind_front(fill_co_occurrences, mode)});
  }
  return signal;
}

}  // namespace

SignalRow counts_signal() {
  return {.name = "counts", .make = make_counts, .task = Task::column, .is_required = true};
}

}  // namespace cubesvd
