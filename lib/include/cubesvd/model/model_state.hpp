#pragma once

#include "cubesvd/model/model.hpp"

namespace cubesvd {

/// A model without the indices that answer questions, which take most of its time to load and of
/// its memory. It is enough for changing a model and saving it.
struct ModelState {
  /// Its own recommender and predictor are not set.
  Model model;
  std::optional<RecommenderState> recommender;
  std::optional<PredictorState> predictor;
};

[[nodiscard]] ModelState state_of(Model model);

/// @throws InvalidArgument if the parts do not suit each other.
[[nodiscard]] Model indexed(ModelState state, const Context& context = {});

/// As for a model.
[[nodiscard]] Result<Model> fold_in(const ModelState& state, const Dataset& more,
                                    const Context& context = {});

}  // namespace cubesvd
