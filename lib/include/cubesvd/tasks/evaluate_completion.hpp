#pragma once

#include "cubesvd/base/report.hpp"
#include "cubesvd/decomp/decompose.hpp"
#include "cubesvd/eval/scorecard.hpp"
#include "cubesvd/eval/split.hpp"
#include "cubesvd/io/input.hpp"
#include "cubesvd/io/input_options.hpp"

namespace cubesvd {

struct CompletionOptions {
  /// Some of "cp" and "hooi", or only "all". The baselines "offsets" and "mean" are always
  /// measured.
  std::vector<std::string> methods{"cp"};
  /// `decomposition.method` is ignored in favour of `methods`.
  DecomposeOptions decomposition;
  /// The splits to evaluate one after the other, if there is no test data.
  std::vector<SplitKind> splits;
  /// The time from which a temporal split holds out rows, as in EvaluateOptions.
  std::optional<std::string> cut;
};

/// Fits a part of the known cells, and measures "rmse" and "mae" on the rest, in the user's units.
/// A test label that training never saw gets an average label's value.
/// @throws InvalidArgument unless there are either splits or test data.
[[nodiscard]] Result<Scorecard> evaluate_completion(const Input& input,
                                                    const std::optional<Input>& test,
                                                    InputOptions reading,
                                                    const CompletionOptions& options,
                                                    const Context& context = {});

}  // namespace cubesvd
