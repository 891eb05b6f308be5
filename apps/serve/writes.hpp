#pragma once

#include "cubesvd/serving/served_model.hpp"
#include "serve/http.hpp"

// The service's writes, apart from HTTP. Each gives JSON, and throws what a ServedModel throws.
namespace cubesvd::app {

[[nodiscard]] std::string add_taggings(ServedModel& model, const Parameters& parameters,
                                       const std::string& body);
[[nodiscard]] std::string remove_taggings(ServedModel& model, Parameters parameters);

}  // namespace cubesvd::app
