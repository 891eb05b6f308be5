#pragma once

#include "cubesvd/model/queries.hpp"
#include "model/live/live_labels.hpp"

// What the questions to a model share.
namespace cubesvd {

/// Whether an answer may list the labels of `mode`. A public snapshot lists only modes that are
/// known to hold no people.
[[nodiscard]] bool may_show(const Snapshot& snapshot, Mode mode);
/// @throws Forbidden unless `may_show` is true.
void require_may_show(const Snapshot& snapshot, Mode mode);

/// Looks up a label, and adds a notice to `answer` if the label is unknown or ambiguous.
std::optional<Index> find_or_notify(const Snapshot& snapshot, Mode mode, std::string_view label,
                                    Answer& answer, Hints hints = Hints::spelling);

/// @param kind the category under which a batch counts the notice.
inline void add_notice(Answer& answer, std::string kind, std::string text) {
  answer.notice_kinds.push_back(std::move(kind));
  answer.notices.push_back(std::move(text));
}

/// The allowed answers that the data holds, each with a score of at least 1.
[[nodiscard]] Ranking allowed_known_answers(const RankingEngine& engine, const Query& query);
/// The allowed known answers, followed by the `count` likeliest others.
[[nodiscard]] Ranking rank_with_known_first(const RankingEngine& engine, const Query& query,
                                            Count count);

void add_results(const LiveLabels& labels, const Ranking& ranking, Answer& answer);

/// Tells that the label shares nothing with the components of the model.
void notify_outside_components(const Model& model, Mode mode, Index index, Answer& answer);

/// A reason in plain words, with the question's own labels.
[[nodiscard]] std::string describe_reason(const Snapshot& snapshot, const Query& query,
                                          const Reason& reason);

}  // namespace cubesvd
