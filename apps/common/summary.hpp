#pragma once

#include "common/json.hpp"
#include "cubesvd/model/model.hpp"

// What `info` says, which other commands repeat.
namespace cubesvd::app {

[[nodiscard]] Json summary_json(const Dataset& data);
[[nodiscard]] Json summary_json(const Model& model);

/// The size, the method and the fit, and for CP how far it can be trusted.
[[nodiscard]] std::vector<std::string> summary_lines(const Model& model);

void print_summary(const Dataset& data);
void print_summary(const Model& model);

}  // namespace cubesvd::app
