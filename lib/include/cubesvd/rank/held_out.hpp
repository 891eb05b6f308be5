#pragma once

#include "cubesvd/data/dataset.hpp"
#include "cubesvd/rank/engine.hpp"

// Questions whose right answers are known. Evaluation asks them, and the trees can learn from them.
namespace cubesvd {

struct RightAnswer {
  /// Nothing if training never saw the label.
  std::optional<Index> label;
  /// How many held-out rows give this answer.
  Count rows = 1;
};

/// All held-out rows that agree in every mode but the ranked one, in the indices of training.
struct HeldOutQuestion {
  [[nodiscard]] bool is_right(Index label) const;

  Query query;
  std::vector<RightAnswer> answers;
  /// Answers that are true but are not tested, such as those of validation rows.
  std::vector<Index> also_true;
};

/// Matches the labels of `held_out` to those of training. No row is dropped for being unknown.
/// @throws DataError if the two have different numbers of modes.
[[nodiscard]] std::vector<HeldOutQuestion> held_out_questions(const Vocabularies& training,
                                                              const Dataset& held_out, Mode mode);

/// The place of each of the question's answers in the list that `engine` serves, from 1, when the
/// other true answers are taken out. Ties go by popularity, and a tie that is left counts half. The
/// place is infinite for an answer that the list cannot hold.
[[nodiscard]] std::vector<double> filtered_ranks(const RankingEngine& engine,
                                                 const HeldOutQuestion& question);

}  // namespace cubesvd
