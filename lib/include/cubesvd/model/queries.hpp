#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cubesvd/model/model.hpp"

// Questions and answers in the user's own labels. Any number of threads may ask one model.
namespace cubesvd {

struct Suggestion {
  /// The display name, if the label has one.
  std::string label;
  double score = 0;
  /// The label in the data.
  std::string id;

  bool operator==(const Suggestion&) const = default;
};

struct Answer {
  /// Best first.
  std::vector<Suggestion> results;
  /// Such as that a label is unknown.
  std::vector<std::string> notices;
  /// What the results are, and what their scores are, as headings.
  std::string mode = "tag";
  std::string measure = "score";

  bool operator==(const Answer&) const = default;
};

/// A post that wants tags. The user or the item may be unknown, or empty.
struct Request {
  std::string user;
  std::string item;
  /// The tags that it has already.
  std::vector<std::string> given;
};

/// Whether the notice of an unknown label asks "did you mean". That costs more than the answer.
enum class Hints { spelling, none };

/// The best `count` tags that the post does not have.
/// @throws InvalidArgument unless the model has three modes.
[[nodiscard]] Answer recommend(const Model& model, const Request& request, Count count = 5,
                               Hints hints = Hints::spelling);

/// The labels of `mode` that are nearest to `label`, by cosine in the weighted factor space.
/// @throws DataError, with the nearest spellings, if the label is unknown.
[[nodiscard]] Answer similar(const Model& model, const ModeRef& mode, std::string_view label,
                             Count count = 10);

/// Latent semantic search: the labels of `target` that suit these labels of mode `from`. If that
/// mode holds words, each may be a text, and is split, stemmed and weighted as the input was.
/// @param target for a matrix it may be left out, and is then the other mode.
/// @throws DataError, with the nearest spellings, if none is known.
[[nodiscard]] Answer search(const Model& model, const ModeRef& from,
                            const std::vector<std::string>& labels,
                            const std::optional<ModeRef>& target = {}, Count count = 10);

/// The labels of `mode` with the highest values in the decomposition, given the labels in `at`:
/// one per mode, of which that for `mode` is not read. An empty or unknown one stands for all.
/// @throws InvalidArgument unless `at` has a label for each mode.
[[nodiscard]] Answer rank_labels(const Model& model, const ModeRef& mode,
                                 const std::vector<std::string>& at, Count count = 5,
                                 Hints hints = Hints::spelling);

}  // namespace cubesvd
