#pragma once

#include "cubesvd/eval/metrics.hpp"
#include "cubesvd/eval/rank_search.hpp"
#include "cubesvd/io/input.hpp"
#include "cubesvd/io/input_options.hpp"

namespace cubesvd {

struct EvaluateOptions {
  /// Names from `recommender_methods()`, or only "all". When a column is predicted, "auto" alone
  /// also means all methods.
  std::vector<std::string> methods{"auto"};
  /// Each method takes those of these options that it accepts. `training.method` is ignored.
  RecommenderOptions training;
  /// The splits to evaluate one after the other, if there is no test data.
  std::vector<SplitKind> splits;
  /// The time from which a temporal split holds out rows, written as in the data or in ISO 8601.
  /// With it, `splits` may be empty.
  std::optional<std::string> cut;
  /// The length of the scored lists, as in `measure`.
  std::optional<Count> list_length;
};

// Each `evaluate` trains as `train` would, on the training rows alone, and scores the lists that
// each method would serve. The task is tag suggestion, unless `options.training` names modes to
// predict. Each throws InvalidArgument if no method accepts one of the options, or unless exactly
// one of splits and test data is given.

/// Holds out a part of the rows.
[[nodiscard]] Result<Scorecard> evaluate(const Dataset& data, const EvaluateOptions& options,
                                         const Context& context = {});

/// Trains on one data set, and tests on the other.
[[nodiscard]] Result<Scorecard> evaluate(const Split& split_data, const EvaluateOptions& options,
                                         const Context& context = {});

/// Reads the rows first. `top` and `core` drop nothing of the test data, and weights are fitted to
/// the training rows alone.
[[nodiscard]] Result<Scorecard> evaluate(const Input& input, const std::optional<Input>& test,
                                         InputOptions reading, const EvaluateOptions& options,
                                         const Context& context = {});

/// Reads the test or validation rows for training data that was read with `reading`. No row is
/// dropped or rescaled.
[[nodiscard]] Result<Dataset> read_held_out(const Input& input, InputOptions reading,
                                            const Context& context = {});

}  // namespace cubesvd
