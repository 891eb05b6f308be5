#pragma once

#include "cubesvd/model/queries.hpp"
#include "model/live/live_labels.hpp"

// What the questions to a model share.
namespace cubesvd {

/// Whether an answer may name the labels of `mode`. In public, that takes a mode that is known to
/// hold no people.
[[nodiscard]] bool may_show(const Snapshot& snapshot, Mode mode);
/// @throws Forbidden unless it may.
void require_may_show(const Snapshot& snapshot, Mode mode);

/// Adds a notice to `answer` if the label is unknown, or could mean two.
std::optional<Index> find_or_notify(const Snapshot& snapshot, Mode mode, std::string_view label,
                                    Answer& answer, Hints hints = Hints::spelling);

/// Which modes are the user, the item and the tag.
/// @throws InvalidArgument unless there are three.
[[nodiscard]] inline std::array<Mode, 3> tagging_modes(const Model& model) {
  return model.recommender ? std::array{kUser, kItem, kTag} : tagging_order(names_of(model.modes));
}

void add_results(const LiveLabels& labels, const Ranking& ranking, Answer& answer);

[[nodiscard]] std::string outside_components(const Model& model, Mode mode, Index index);

/// A reason in plain words, with the question's own labels.
[[nodiscard]] std::string describe_reason(const Snapshot& snapshot, const Prediction& question,
                                          const Reason& reason);

}  // namespace cubesvd
