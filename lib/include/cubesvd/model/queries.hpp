#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "cubesvd/model/snapshot.hpp"

// Questions and answers in the user's own labels. Any number of threads may ask one model. Where
// a question takes a Snapshot, it takes a Model as well.
namespace cubesvd {

/// The default numbers of results of a question and of a search.
inline constexpr Count kUsualAnswers = 5;
inline constexpr Count kUsualMatches = 10;

struct Suggestion {
  /// The display name, if the label has one.
  std::string label;
  double score = 0;
  /// The label in the data.
  std::string id;
  /// Set for a similar label: its number of entries in the data, if the model knows it.
  std::optional<Count> count;
  /// The main reasons for the suggestion in plain words, strongest first. Filled only on request.
  std::vector<std::string> reasons;

  bool operator==(const Suggestion&) const = default;
};

struct Answer {
  /// Best first.
  std::vector<Suggestion> results;
  /// Remarks for the user, for example that a label is unknown.
  std::vector<std::string> notices;
  /// The column headings for the results' labels and scores.
  std::string mode = "tag";
  std::string measure = "score";
  /// The category of each notice, such as "an unknown user". A batch counts notices by category.
  std::vector<std::string> notice_kinds;

  bool operator==(const Answer&) const = default;
};

/// A question, as every front end puts it. A label that is empty or unknown leaves its mode open.
///
/// Give either `at`, or some of `user`, `item` and `tag`. If `ranked` is unset, the latter decide
/// what is ranked: without a `tag`, the tags of a post; with a `tag`, the items; with a `tag` and
/// an `item`, the users. In a table other than taggings, the one remaining mode is ranked.
struct Question {
  [[nodiscard]] bool empty() const {
    return user.empty() && item.empty() && tag.empty() && given.empty() && at.empty();
  }

  std::string user;
  std::string item;
  /// The tags that the post has already.
  std::vector<std::string> given;
  std::string tag;
  /// A label for each mode. Either write "?" for the mode to rank and "*" for each open mode, or
  /// set `ranked` and leave its label empty. In the second form, "?" and "*" are labels like any
  /// others.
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

/// Whether the notice of an unknown label suggests spellings, which costs more than the answer.
enum class Hints { spelling, none };

/// Which answers to give, and what to say of them.
struct AnswerOptions {
  /// Keeps only the labels with this prefix, ignoring case. All labels are searched.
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
