#pragma once

#include "cubesvd/serving/served_model.hpp"
#include "serve/http.hpp"

// The service's writes, apart from HTTP. Each gives JSON, and throws what a ServedModel throws.
namespace cubesvd::app {

[[nodiscard]] std::string add_taggings(ServedModel& model, const Parameters& parameters,
                                       const std::string& body);
[[nodiscard]] std::string set_post_tags(ServedModel& model, const Parameters& parameters,
                                        const std::string& body);
/// The labels are in the URL, or else all in the body, where they may be longer.
[[nodiscard]] std::string remove_taggings(ServedModel& model, Parameters parameters,
                                          const std::string& body);

}  // namespace cubesvd::app
