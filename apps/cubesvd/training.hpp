#pragma once

#include "common/command.hpp"
#include "cubesvd/recommend/recommender.hpp"

// What `train` and `evaluate` share.
namespace cubesvd::app {

/// `--predict`, `--together`, `--rank`, `--validation` and `--without`, after those in `own`.
[[nodiscard]] OptionGroup training_option_group(std::vector<Option> own);

}  // namespace cubesvd::app
