#pragma once

#include <string>
#include <vector>

#include "common/json.hpp"
#include "cubesvd/eval/metrics.hpp"
#include "cubesvd/eval/rank_search.hpp"

// The results of `evaluate`, and their three forms.
namespace cubesvd::app {

struct MethodResult {
  std::string method;
  /// Empty unless the method scores by a decomposition.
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

[[nodiscard]] Json evaluation_json(const Evaluation& evaluation);
void print_evaluation(const Evaluation& evaluation);
[[nodiscard]] std::string evaluation_page(const Evaluation& evaluation);

}  // namespace cubesvd::app
