#pragma once

#include "cubesvd/eval/scorecard.hpp"
#include "cubesvd/tasks/evaluate.hpp"

namespace cubesvd {

/// Trains to predict each of `options.training.predicted`, and ranks its labels for each held-out
/// row. The methods are some of `kRankingMethodNames`; "auto" alone, or "all", stands for all.
/// @throws InvalidArgument unless there are either splits or test data.
[[nodiscard]] Result<Scorecard> evaluate_prediction(const Input& input,
                                                    const std::optional<Input>& test,
                                                    const InputOptions& reading,
                                                    const EvaluateOptions& options,
                                                    const Context& context = {});

}  // namespace cubesvd
