#pragma once

#include <string>
#include <vector>

#include "cubesvd/base/types.hpp"
#include "cubesvd/eval/estimate.hpp"

namespace cubesvd {

struct Score {
  /// In JSON, where the scores that share a key make a list.
  std::string key;
  /// In a table.
  std::string heading;
  Estimate estimate;
};

struct MethodScores {
  std::string method;
  /// Empty if it has none.
  Shape ranks;
  /// The main one first.
  std::vector<Score> scores;
  double train_seconds = 0;
};

struct SplitScores {
  std::string name;
  Count train_rows = 0;
  Count test_rows = 0;
  std::vector<MethodScores> methods;
  /// The mode that was ranked, if any.
  std::string predicted;
};

/// How methods did on the held-out rows of a table.
struct Scorecard {
  /// What was asked, and how to read the scores.
  std::string title;
  std::string explanation;
  std::vector<SplitScores> splits;
};

}  // namespace cubesvd
