#include "cubesvd/model/model_state.hpp"

namespace cubesvd {

ModelState state_of(Model model) {
  ModelState state;
  if (const auto own = std::exchange(model.recommender, std::nullopt))
    state.recommender = own->state();
  if (const auto own = std::exchange(model.predictor, std::nullopt)) state.predictor = own->state();
  state.model = std::move(model);
  return state;
}

Model indexed(ModelState state, const Context& context) {
  auto [model, recommender, predictor] = std::move(state);
  if (recommender) model.recommender = Recommender(std::move(*recommender), context);
  if (predictor) model.predictor = Predictor(std::move(*predictor), context);
  return std::move(model);
}

}  // namespace cubesvd
