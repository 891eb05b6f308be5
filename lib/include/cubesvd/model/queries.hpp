#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "cubesvd/model/snapshot.hpp"

// Questions and answers in the user's own labels. Any number of threads may ask one model. Where
// a question takes a Snapshot, it takes a Model as well.
namespace cubesvd {

struct Suggestion {
  /// The display name, if the label has one.
  std::string label;
  double score = 0;
  /// The label in the data.
  std::string id;
  /// Of a similar label: its entries in the data, if the model knows them.
  std::optional<Count> count;
  /// If they were asked for: its main reasons in plain words, strongest first.
  std::vector<std::string> reasons;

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

/// Which answers to give, and what to say of them.
struct AnswerOptions {
  /// Only the labels that start so, in any letter case. All labels are searched.
  std::string prefix;
  /// Labels to leave out. The others keep their order.
  std::vector<std::string> excluded;
  /// List the answers that the data holds already, first. The score of each is its number of rows,
  /// and at least 1.
  bool keeps_known = false;
  bool explains = false;
};

/// The best `count` tags that the post does not have.
/// @throws InvalidArgument unless the model has three modes.
[[nodiscard]] Answer recommend(const Snapshot& snapshot, const Request& request, Count count = 5,
                               Hints hints = Hints::spelling, const AnswerOptions& options = {});

enum class Similarity {
  /// A trained model compares which labels of the other modes two labels go with, and a
  /// decomposition their factor rows. Labels with little evidence are discounted.
  usual,
  /// The plain cosine of the factor rows, weighted by the singular values.
  cosine,
};

/// The labels of `mode` that are nearest to `label`.
/// @throws DataError, with the nearest spellings, if the label is unknown.
[[nodiscard]] Answer similar(const Snapshot& snapshot, const ModeRef& mode, std::string_view label,
                             Count count = 10, Similarity similarity = Similarity::usual);

struct SimilarPairs {
  std::string mode;
  /// Likeliest first. Each has the more used label first, and both have the pair's score.
  std::vector<std::array<Suggestion, 2>> pairs;
};

/// The likeliest synonyms among the labels of `mode`. One of each pair is among its 5,000 most
/// used.
[[nodiscard]] SimilarPairs similar_pairs(const Model& model, const ModeRef& mode, Count count = 10,
                                         Similarity similarity = Similarity::usual,
                                         const Context& context = {});

/// The labels of `target` that suit these labels of mode `from`: by latent semantic search in a
/// decomposition, and in a trained model by their mean chance given each. If that
/// mode holds words, each may be a text, and is split, stemmed and weighted as the input was.
/// @param target for a matrix it may be left out, and is then the other mode.
/// @throws DataError, with the nearest spellings, if none is known.
[[nodiscard]] Answer search(const Model& model, const ModeRef& from,
                            const std::vector<std::string>& labels,
                            const std::optional<ModeRef>& target = {}, Count count = 10);

/// The likeliest labels of `mode`, given the labels in `at`: one per mode, of which that for `mode`
/// is not read. An empty or unknown one, or "*", stands for any. A decomposition gives its values.
/// A trained model gives chances, and leaves out what the data holds if every other mode is given.
/// @throws InvalidArgument unless `at` has a label for each mode.
[[nodiscard]] Answer rank_labels(const Snapshot& snapshot, const ModeRef& mode,
                                 const std::vector<std::string>& at, Count count = 5,
                                 Hints hints = Hints::spelling, const AnswerOptions& options = {});

}  // namespace cubesvd
