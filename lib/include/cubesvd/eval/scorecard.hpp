#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cubesvd/base/types.hpp"
#include "cubesvd/eval/estimate.hpp"

// The result of any evaluation.
namespace cubesvd {

struct Score {
  /// Its name in JSON, such as "mrr".
  std::string key;
  /// Its name in a table, such as "F1@5". It is empty if tables leave the score out.
  std::string heading;
  Estimate estimate;
  /// The length of the ranking, for a score that is measured at several lengths. JSON then lists
  /// all scores of one key together.
  std::optional<Count> length;
};

struct RankTrial {
  Shape ranks;
  /// The mean of F1 at 1 to 5, on the validation posts.
  double score = 0;
};

struct MethodScores {
  /// @throws InvalidArgument if there is no such score.
  [[nodiscard]] Estimate at(std::string_view key, std::optional<Count> length = {}) const;

  std::string method;
  /// Empty if the method has no rank.
  Shape ranks;
  std::vector<Score> scores;
  /// The position of the score to compare methods by.
  Count main_score = 0;
  double train_seconds = 0;
  /// The median time of one question, if the method answers questions.
  std::optional<double> query_seconds;
  /// The ranks that were tried, if the rank was chosen on a split.
  std::vector<RankTrial> trials;
};

struct SplitScores {
  std::string name;
  /// These count rows of the input, and not cells.
  Count train_rows = 0;
  Count test_rows = 0;
  std::vector<MethodScores> methods;
  /// The mode that was ranked, if a column was predicted.
  std::string predicted;
  /// Set if tags were suggested.
  std::optional<Count> test_posts;
};

/// How methods did on held-out rows.
struct Scorecard {
  /// What was asked, and how to read the scores.
  std::string title;
  std::string explanation;
  /// Whether every score is a share, from 0 to 1.
  bool has_shares = true;
  std::vector<SplitScores> splits;
};

}  // namespace cubesvd
