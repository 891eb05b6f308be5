#pragma once

#include "cubesvd/model/model_state.hpp"

namespace cubesvd {

/// A view of a Model or of a ModelState, for code that needs no index.
struct ModelView {
  explicit ModelView(const Model& whole)
      : model(whole),
        recommender(whole.recommender ? &whole.recommender->state() : nullptr),
        predictor(whole.predictor ? &whole.predictor->state() : nullptr) {}
  explicit ModelView(const ModelState& state)
      : model(state.model),
        recommender(state.recommender ? &*state.recommender : nullptr),
        predictor(state.predictor ? &*state.predictor : nullptr) {}

  const Model& model;
  const RecommenderState* recommender;
  const PredictorState* predictor;
};

}  // namespace cubesvd
