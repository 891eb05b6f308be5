#pragma once

#include <nlohmann/json.hpp>

#include "common/terminal.hpp"

namespace cubesvd::app {

using Json = nlohmann::ordered_json;

/// One line of ASCII, so that no control character is left raw.
inline std::string to_text(const Json& json) {
  return json.dump(/*indent=*/-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace) +
         '\n';
}

inline void print_json(const Json& json) { print(to_text(json)); }

}  // namespace cubesvd::app
