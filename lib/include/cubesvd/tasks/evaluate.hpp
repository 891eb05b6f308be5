#pragma once

#include "cubesvd/eval/metrics.hpp"
#include "cubesvd/eval/rank_search.hpp"
#include "cubesvd/io/input.hpp"
#include "cubesvd/io/input_options.hpp"

namespace cubesvd {

struct MethodResult {
  std::string method;
  /// Of the decomposition that it scores by, or else those given or chosen.
  Shape ranks;
  std::vector<RankTrial> trials;
  Metrics metrics;
  double train_seconds = 0;
};

struct SplitResult {
  std::string name;
  Shape shape;
  Count train_taggings = 0;
  Count test_posts = 0;
  std::vector<MethodResult> methods;
};

using Evaluation = std::vector<SplitResult>;

struct EvaluateOptions {
  /// Some of `recommender_methods()`, or only "all".
  std::vector<std::string> methods{"auto"};
  /// Each method takes those that it accepts. Their own `method` is not read.
  RecommenderOptions training;
  /// What to hold out, each in turn, if there is no test data.
  std::vector<SplitKind> splits;
};

// Each of these throws InvalidArgument if no method accepts an option, or unless there are either
// splits or test data.

/// Trains on a part of the taggings, and measures the suggestions for the rest.
[[nodiscard]] Result<Evaluation> evaluate(const Dataset& data, const EvaluateOptions& options,
                                          const Context& context = {});

/// Trains on one data set, and tests on the other.
[[nodiscard]] Result<Evaluation> evaluate(const Split& halves, const EvaluateOptions& options,
                                          const Context& context = {});

/// Reads the taggings first. `top` and `core` drop nothing of the test data.
[[nodiscard]] Result<Evaluation> evaluate(const Input& input, const std::optional<Input>& test,
                                          const InputOptions& reading,
                                          const EvaluateOptions& options,
                                          const Context& context = {});

}  // namespace cubesvd
