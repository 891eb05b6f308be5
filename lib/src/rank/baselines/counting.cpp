#include <cmath>

#include "cubesvd/linalg/vector.hpp"
#include "rank/methods.hpp"

// Chances that need no training. An answer's chance is its share of all rows, times the geometric
// mean of its lifts with the given labels. So it favours the answers that go with all of them.
namespace cubesvd {
namespace {

// How much more often than by chance an answer goes with a label, but for a factor that is the same
// for all answers. Adding 1 to it smooths the label's shares towards those of all rows.
double lift_of(const TableIndex& index, double rows_together, double rows_of_answer) {
  return rows_together / index.mean_value() * (index.total() / rows_of_answer);
}

class CountingScorer final : public Scorer {
 public:
  void score(const QueryContext& context, TopAnswers& top) const override {
    const TableIndex& index = context.index;
    const PatchedArray<double>& totals = index.totals(context.query.mode);
    std::vector chances(index.shape()[context.query.mode], 1.0);
    double given_labels = 0;
    for (const Mode mode : context.other_modes) {
      if (context.query.labels[mode]) ++given_labels;
      const auto [answers, counts] = context.answers_with(mode);
      for (Count k = 0; k < answers.size(); ++k)
        chances[answers[k]] *= 1 + lift_of(index, counts[k], totals[answers[k]]);
    }
    for (Index answer = 0; answer < chances.size(); ++answer) {
      double mean_lift = chances[answer];
      if (given_labels > 1 && mean_lift > 1) mean_lift = std::pow(mean_lift, 1 / given_labels);
      chances[answer] = totals[answer] / index.total() * mean_lift;
    }
    scale(chances, 1 / std::reduce(chances.begin(), chances.end()));
    for (Index answer = 0; answer < chances.size(); ++answer) top.offer(answer, chances[answer]);
  }

  [[nodiscard]] std::vector<Reason> explain(const QueryContext& context,
                                            Index answer) const override {
    // Popularity is named only when nothing else speaks for the answer.
    constexpr double kWeightOfPopularity = 0.01;
    Reason popularity = popularity_reason(context, answer);
    popularity.weight = kWeightOfPopularity;
    std::vector<Reason> reasons{popularity};
    for (const Mode mode : context.other_modes) {
      Reason& reason = reasons.emplace_back(co_occurrence_reason(context, mode, answer));
      if (reason.count > 0)
        reason.weight = std::log1p(lift_of(context.index, reason.count, popularity.count));
    }
    return main_reasons(std::move(reasons));
  }
};

}  // namespace

const Scorer& counting_scorer() {
  static const CountingScorer scorer;
  return scorer;
}

}  // namespace cubesvd
