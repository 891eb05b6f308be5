#pragma once

#include "cubesvd/tasks/evaluate.hpp"

namespace cubesvd {

/// Another name for `evaluate`, for callers that predict a column.
[[nodiscard]] inline Result<Scorecard> evaluate_prediction(const Input& input,
                                                           const std::optional<Input>& test,
                                                           const InputOptions& reading,
                                                           const EvaluateOptions& options,
                                                           const Context& context = {}) {
  return evaluate(input, test, reading, options, context);
}

}  // namespace cubesvd
