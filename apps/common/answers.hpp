#pragma once

#include "common/command.hpp"
#include "common/json.hpp"
#include "cubesvd/model/queries.hpp"

namespace cubesvd::app {

[[nodiscard]] Json to_json(const Answer& answer);

/// Prints the results as JSON or as a table, and tells the notices.
void print_answer(const Call& call, const Answer& answer, const std::string& mode_name,
                  const std::string& score_name);

}  // namespace cubesvd::app
