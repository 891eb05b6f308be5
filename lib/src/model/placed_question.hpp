#pragma once

#include "cubesvd/model/queries.hpp"

namespace cubesvd {

/// A question whose labels have been assigned to the model's modes.
struct PlacedQuestion {
  Mode ranked = 0;
  /// A label for each mode. It is empty for the ranked mode and for open modes.
  std::vector<std::string> labels;
};

/// @throws InvalidArgument if the question does not suit the model.
[[nodiscard]] PlacedQuestion place_question(const Model& model, const Question& question);

/// The mode that has `role`, which is kUser, kItem or kTag, if the model has such a mode.
[[nodiscard]] std::optional<Mode> mode_of_role(const Model& model, Mode role);

/// The mode to rank when the question does not name one.
/// @param is_given for each mode, whether the question has a label for it.
/// @throws InvalidArgument if that is not evident.
[[nodiscard]] Mode evident_mode_to_rank(const Model& model, const std::vector<bool>& is_given);

}  // namespace cubesvd
