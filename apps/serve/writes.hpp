#pragma once

#include "cubesvd/serving/served_model.hpp"
#include "serve/http.hpp"

// The service's writes, independent of HTTP. Each returns JSON, and passes on the errors of
// ServedModel.
namespace cubesvd::app {

[[nodiscard]] std::string add_taggings(ServedModel& model, const Parameters& parameters,
                                       const std::string& body);
[[nodiscard]] std::string set_post_tags(ServedModel& model, const Parameters& parameters,
                                        const std::string& body);
/// The labels are in the URL, or else all in the body, which has room for longer ones.
[[nodiscard]] std::string remove_taggings(ServedModel& model, Parameters parameters,
                                          const std::string& body);

}  // namespace cubesvd::app
