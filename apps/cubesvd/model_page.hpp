#pragma once

#include "cubesvd/model/model.hpp"

namespace cubesvd::app {

struct ModelPageOptions {
  Count components = 0;
  Count labels = 0;
  /// The modes to draw as lines, besides those that seem to be in order.
  std::vector<Mode> lines;
};

[[nodiscard]] std::string model_page(const Model& model, const ModelPageOptions& options);

}  // namespace cubesvd::app
