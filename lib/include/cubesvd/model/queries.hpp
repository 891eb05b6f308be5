#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "cubesvd/model/snapshot.hpp"

// Questions and answers in the user's own labels. Any number of threads may ask one model. Where
// a question takes a Snapshot, it takes a Model as well.
namespace cubesvd {

/// How many labels a question gets, and how many a search gets, unless it asks for another number.
inline constexpr Count kUsualAnswers = 5;
inline constexpr Count kUsualMatches = 10;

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
  /// For each notice, the words under which a batch counts it, such as "an unknown user".
  std::vector<std::string> notice_kinds;

  bool operator==(const Answer&) const = default;
};

/// A question, as every front end puts it. A label that is empty or unknown leaves its mode open.
///
/// Give either `at`, or some of `user`, `item` and `tag`. Without `ranked`, those three rank the
/// tags of a post; with a `tag`, the items, or the users if there is an `item` too; and in another
/// table, the one mode that is left.
struct Question {
  [[nodiscard]] bool empty() const {
    return user.empty() && item.empty() && tag.empty() && given.empty() && at.empty();
  }

  std::string user;
  std::string item;
  /// The tags that the post has already.
  std::vector<std::string> given;
  std::string tag;
  /// A label for each mode. With `ranked`, each is taken as it is written, and that of the ranked
  /// mode is not read. Without it, "?" marks the mode to rank, and "*" an open one.
  std::vector<std::string> at;
  /// The mode to rank. "user", "item" and "tag" serve as names where no mode has them.
  std::optional<ModeRef> ranked;
};

/// The mode of this name or number, or else the one that holds the users, the items or the tags.
/// @throws InvalidArgument if there is none.
[[nodiscard]] Mode mode_named(const Model& model, const ModeRef& name);

/// `ask` checks this too. Call it first to fail before the model is loaded.
/// @throws InvalidArgument if the question is empty, or mixes its two forms.
void require_valid(const Question& question);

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

/// The likeliest labels for a question. A trained model gives their chances, and a decomposition
/// its values. If every other mode is given, the answers that the data holds already are left out.
/// @throws InvalidArgument if the question does not suit the model.
[[nodiscard]] Answer ask(const Snapshot& snapshot, const Question& question,
                         Count count = kUsualAnswers, const AnswerOptions& options = {},
                         Hints hints = Hints::spelling);

/// The same, but the question may be empty, and then gets the most used tags.
[[nodiscard]] Answer recommend(const Snapshot& snapshot, const Question& question,
                               Count count = kUsualAnswers, Hints hints = Hints::spelling,
                               const AnswerOptions& options = {});

/// `ask`, for a label of each mode and the mode to rank.
[[nodiscard]] inline Answer rank_labels(const Snapshot& snapshot, const ModeRef& mode,
                                        const std::vector<std::string>& at,
                                        Count count = kUsualAnswers, Hints hints = Hints::spelling,
                                        const AnswerOptions& options = {}) {
  return ask(snapshot, {.at = at, .ranked = mode}, count, options, hints);
}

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
                             Count count = kUsualMatches,
                             Similarity similarity = Similarity::usual);

struct SimilarPairs {
  std::string mode;
  /// Likeliest first. Each has the more used label first, and both have the pair's score.
  std::vector<std::array<Suggestion, 2>> pairs;
};

/// The likeliest synonyms among the labels of `mode`. One of each pair is among its 5,000 most
/// used.
[[nodiscard]] SimilarPairs similar_pairs(const Model& model, const ModeRef& mode,
                                         Count count = kUsualMatches,
                                         Similarity similarity = Similarity::usual,
                                         const Context& context = {});

/// The labels of `target` that suit these labels of mode `from`: by latent semantic search in a
/// decomposition, and in a trained model by their mean chance given each. If that
/// mode holds words, each may be a text, and is split, stemmed and weighted as the input was.
/// @param target for a matrix it may be left out, and is then the other mode.
/// @throws DataError, with the nearest spellings, if none is known.
[[nodiscard]] Answer search(const Model& model, const ModeRef& from,
                            const std::vector<std::string>& labels,
                            const std::optional<ModeRef>& target = {}, Count count = kUsualMatches);

}  // namespace cubesvd
