#pragma once

#include "reports/json.hpp"

// What `info` says, which other reports repeat.
namespace cubesvd {

[[nodiscard]] Json tensor_json(const Vocabularies& modes, Count entries, double norm);
[[nodiscard]] Json summary_json(const Model& model);

/// The size, the method and the fit, and how far the components can be trusted.
[[nodiscard]] std::vector<std::string> summary_lines(const Model& model);

}  // namespace cubesvd
