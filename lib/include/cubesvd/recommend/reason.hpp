#pragma once

#include <optional>
#include <vector>

#include "cubesvd/base/types.hpp"

namespace cubesvd {

/// A part of an answer's score, as the model computed it.
struct Reason {
  enum class Kind {
    /// It is in `count` rows in all.
    popular,
    /// It is in `count` rows with the question's label of `mode`.
    counted,
    /// It goes with labels like the question's of `mode`, such as `example`.
    like_label,
    /// It is like answers, such as `example`, that go with the question's label of `mode`, or with
    /// the whole question if that is the answers' own mode.
    like_answer,
    /// The data has the question the other way round.
    mirrored,
    /// The tensor models find that it fits.
    pattern,
    /// The user gave it lately.
    recent,
    /// The user tends to take it up where others gave it.
    habit,
  };

  Kind kind = Kind::popular;
  Mode mode = 0;
  double count = 0;
  std::optional<Index> example;
  /// What it adds to the log-odds.
  double weight = 0;
};

/// The few that add most, strongest first.
/// @param weights one for each.
[[nodiscard]] std::vector<Reason> main_reasons(std::vector<Reason> reasons,
                                               const std::vector<double>& weights);

}  // namespace cubesvd
