#include "rank/baselines/shares.hpp"

#include "rank/methods.hpp"

// The baselines `popular` and `mix`.
namespace cubesvd {
namespace {

class PopularScorer final : public Scorer {
 public:
  void score(const QueryContext& context, TopAnswers& top) const override {
    const Mode mode = context.query.mode;
    context.index.visit_by_popularity(mode, [&](Index label) {
      const double total = context.index.totals(mode)[label];
      if (total <= top.threshold()) return false;
      top.offer(label, total);
      return true;
    });
  }
};

class MixScorer final : public Scorer {
 public:
  void score(const QueryContext& context, TopAnswers& top) const override {
    std::vector<SparseRow> rows;
    rows.reserve(context.other_modes.size());
    for (const Mode mode : context.other_modes) rows.push_back(context.answers_with(mode));
    offer_shares(rows, top);
  }

  [[nodiscard]] std::vector<Reason> explain(const QueryContext& context,
                                            Index answer) const override {
    std::vector<Reason> reasons;
    for (const Mode mode : context.other_modes) {
      Reason& reason = reasons.emplace_back(co_occurrence_reason(context, mode, answer));
      if (reason.count > 0) reason.weight = reason.count / context.answers_with(mode).sum();
    }
    return main_reasons(std::move(reasons));
  }
};

}  // namespace

// The rows are merged like sorted lists, so the work does not grow with the number of labels.
void offer_shares(std::span<const SparseRow> rows, TopAnswers& top) {
  constexpr Index kEnd = ~Index{0};
  struct Cursor {
    [[nodiscard]] Index label() const { return next < row.size() ? row.indices[next] : kEnd; }
    SparseRow row;
    double sum;
    Count next = 0;
  };
  std::vector<Cursor> cursors;
  cursors.reserve(rows.size());
  Index label = kEnd;
  for (const SparseRow& row : rows) {
    cursors.push_back({row, row.sum()});
    label = std::min(label, cursors.back().label());
  }
  while (label != kEnd) {
    double score = 0;
    Index next_label = kEnd;
    for (Cursor& cursor : cursors) {
      if (cursor.label() == label) {
        score += cursor.row.values[cursor.next] / cursor.sum;
        ++cursor.next;
      }
      next_label = std::min(next_label, cursor.label());
    }
    top.offer(label, score);
    label = next_label;
  }
}

ScorerPointer popular_scorer(const RankingSetup& /*setup*/) {
  return std::make_unique<PopularScorer>();
}

ScorerPointer mix_scorer(const RankingSetup& /*setup*/) { return std::make_unique<MixScorer>(); }

}  // namespace cubesvd
