#pragma once

#include <functional>

#include "cubesvd/model/queries.hpp"

namespace cubesvd {

/// What `recommend` can be asked: tags for a post; items for a tag and perhaps a user, or users for
/// an item and a tag; or any mode, by a label or "*" for each of the others and "?" for itself.
struct Question {
  std::optional<std::string> user;
  std::optional<std::string> item;
  std::optional<std::string> tag;
  std::vector<std::string> given;
  std::vector<std::string> at;
  /// The mode to rank, given `user`, `item` or `tag`, where it is not the usual one.
  std::optional<std::string> ranked;

  [[nodiscard]] bool empty() const { return !user && !item && !tag && given.empty() && at.empty(); }
};

/// `ask` checks this too. Call it first to fail before the model is loaded.
/// @throws InvalidArgument unless it is one of those questions.
void require_valid(const Question& question);

[[nodiscard]] Answer ask(const Snapshot& snapshot, const Question& question, Count count = 5,
                         const AnswerOptions& options = {});

/// An answer for each row of a table whose columns are named like modes, and perhaps "given" with
/// tags between `|`. Other columns are not read. The report has the notices of the first few
/// answers.
/// @param ranked by default the one mode without a column, or else the tags.
[[nodiscard]] Result<std::vector<Answer>> ask_rows(const Model& model, BatchSource& rows,
                                                   const std::optional<ModeRef>& ranked,
                                                   Count count = 5,
                                                   const AnswerOptions& options = {},
                                                   const Context& context = {});

/// Answers the requests of a batch in turn. Only the first few answers with notices have hints on
/// spelling. It borrows a Model.
class BatchRecommender {
 public:
  static constexpr Count kMostHinted = 5;

  explicit BatchRecommender(Snapshot model, AnswerOptions options = {})
      : model_(std::move(model)), options_(std::move(options)) {}

  [[nodiscard]] Answer answer(const Request& request, Count count);
  /// How many answers so far had notices.
  [[nodiscard]] Count noticed() const { return noticed_; }

 private:
  Snapshot model_;
  AnswerOptions options_;
  Count noticed_ = 0;
};

/// Answers each row of a table that `read_requests` reads, and hands on each answer at once. The
/// report has the notices of the first few answers, and says how many others had some.
[[nodiscard]] Report recommend_batch(
    const Model& model, const std::string& path, const InputOptions& reading, Count count,
    const std::function<void(const Request&, const Answer&)>& on_answer,
    const Context& context = {}, const AnswerOptions& options = {});

}  // namespace cubesvd
