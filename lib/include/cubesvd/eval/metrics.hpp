#pragma once

#include <span>

#include "cubesvd/eval/scorecard.hpp"
#include "cubesvd/rank/held_out.hpp"

namespace cubesvd {

/// Asks the questions in parallel, and scores the lists that the engine serves. All questions must
/// be about one mode.
///
/// For the tags of posts, the scores are "precision", "recall" and "f1" at each length up to
/// `list_length`, and "ndcg" and "map" of the whole list. Each is a mean over the questions, but F1
/// is the harmonic mean of the mean precision and the mean recall.
///
/// For a column, "mrr" and "hits" at 1, 3 and 10 are means over the held-out rows, computed from
/// `filtered_ranks`. "recall" and "ndcg" of the whole list are means over the questions.
/// @param list_length by default 5 for tags, and 10 for a column.
/// @throws InvalidArgument if there are no questions.
[[nodiscard]] MethodScores measure(const RankingEngine& engine,
                                   std::span<const HeldOutQuestion> questions,
                                   std::optional<Count> list_length = {},
                                   const Context& context = {});

}  // namespace cubesvd
