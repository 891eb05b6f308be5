#include "cubesvd/eval/ranking_metrics.hpp"

#include <algorithm>
#include <cmath>

#include "cubesvd/base/error.hpp"
#include "data/matching.hpp"
#include "tensor/entry_order.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

double rank_of(const Predictor& predictor, RankingMethod method, const TestRow& row, Mode counted) {
  if (!row.answer) return INFINITY;
  Prediction question = row.question;
  for (Mode mode = 0; method == RankingMethod::count && mode < question.given.size(); ++mode) {
    if (mode != counted) question.given[mode].reset();
  }
  std::vector<double> scores = predictor.scores(question, method);
  const std::vector<double> popular = predictor.scores(question, RankingMethod::popular);
  const auto known = predictor.known_answers(row.question);
  // The default puts a known answer first, when it is asked to keep those.
  if (method == RankingMethod::blend && std::ranges::count(known, *row.answer, &Scored::index) > 0)
    return 1;
  const std::pair own(scores[*row.answer], popular[*row.answer]);
  for (const Scored& other : known) scores[other.index] = -INFINITY;
  for (const Index other : row.also_right) scores[other] = -INFINITY;
  scores[*row.answer] = -INFINITY;
  double rank = 1;
  for (Index y = 0; y < scores.size(); ++y) {
    const std::pair other(scores[y], popular[y]);
    rank += other > own ? 1 : other == own ? 0.5 : 0;
  }
  return rank;
}

}  // namespace

std::vector<TestRow> test_rows(const Vocabularies& training, const Dataset& test, Mode predicted) {
  const SparseTensor& x = test.sparse();
  if (x.order() != training.size())
    throw DataError("the test data has another number of modes than the training data");
  std::vector<std::vector<std::optional<Index>>> places;
  for (Mode mode = 0; mode < x.order(); ++mode)
    places.push_back(match_labels(training[mode], test.modes()[mode]).value);
  const auto place = [&](Mode mode, Count entry) {
    return places[mode][x.coordinates(mode)[entry]];
  };
  const auto& columns = test.schema().columns;
  const bool counts_rows = columns && columns->values.empty();
  std::vector<TestRow> rows;
  const Runs questions = find_fibers(x, other_modes(x.order(), predicted));
  for (Count number = 0; number < questions.size(); ++number) {
    TestRow row{{predicted}};
    for (Mode mode = 0; mode < x.order(); ++mode)
      row.question.given.push_back(place(mode, questions[number][0]));
    for (const Count entry : questions[number]) {
      if (const auto answer = place(predicted, entry)) row.also_right.push_back(*answer);
    }
    for (const Count entry : questions[number]) {
      row.answer = place(predicted, entry);
      row.repeats = counts_rows ? static_cast<Count>(x.values()[entry]) : 1;
      rows.push_back(row);
    }
  }
  return rows;
}

std::vector<Score> measure_ranks(const Predictor& predictor, RankingMethod method,
                                 std::span<const TestRow> rows, Mode counted,
                                 const Context& context) {
  if (rows.empty()) throw InvalidArgument("there are no test rows");
  const ThreadScope threads(context);
  std::vector<double> ranks(rows.size());
  parallel_for(
      rows.size(),
      [&](Count i) {
        context.check_stop();
        ranks[i] = rank_of(predictor, method, rows[i], counted);
      },
      16);
  const auto mean_of = [&](const auto& value) {
    std::vector<double> samples;
    for (Count i = 0; i < rows.size(); ++i)
      samples.insert(samples.end(), rows[i].repeats, value(ranks[i]));
    return estimate_mean(samples);
  };
  std::vector<Score> scores{{"mrr", "MRR", mean_of([](double rank) { return 1 / rank; })}};
  for (const int most : {1, 3, 10})
    scores.push_back({"hits", "hits@" + std::to_string(most),
                      mean_of([&](double rank) { return rank <= most ? 1.0 : 0.0; })});
  return scores;
}

}  // namespace cubesvd
