#pragma once

#include "cubesvd/data/dataset.hpp"
#include "cubesvd/eval/scorecard.hpp"
#include "cubesvd/recommend/predictor.hpp"

namespace cubesvd {

/// A test row, in the indices of the training data.
struct TestRow {
  Prediction question;
  /// Nothing if training never saw it.
  std::optional<Index> answer;
  /// The question's other right answers in the test data.
  std::vector<Index> also_right;
  /// How many rows it stands for.
  Count repeats = 1;
};

/// Matches labels. No row is dropped for being unknown.
[[nodiscard]] std::vector<TestRow> test_rows(const Vocabularies& training, const Dataset& test,
                                             Mode predicted);

/// The mean reciprocal rank, "mrr", and then "hits" at 1, 3 and 10. Other right answers are taken
/// out first. Ties go by popularity, and those that are left count half.
/// @param counted for `count`, the mode to count with.
[[nodiscard]] std::vector<Score> measure_ranks(const Predictor& predictor, RankingMethod method,
                                               std::span<const TestRow> rows, Mode counted,
                                               const Context& context = {});

}  // namespace cubesvd
