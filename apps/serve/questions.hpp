#pragma once

#include <map>

#include "common/json.hpp"
#include "cubesvd/model/model.hpp"

// The service's questions, apart from HTTP. Each throws InvalidArgument with the cause if it is
// malformed or past a limit, and DataError if it needs a label that is unknown.
namespace cubesvd::app {

using Parameters = std::multimap<std::string, std::string>;

[[nodiscard]] std::string answer_recommend(const Model& model, const Parameters& parameters);
[[nodiscard]] std::string answer_similar(const Model& model, const Parameters& parameters);
[[nodiscard]] std::string answer_batch(const Model& model, const Parameters& parameters,
                                       const std::string& body);

}  // namespace cubesvd::app
