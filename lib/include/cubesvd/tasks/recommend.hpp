#pragma once

#include <functional>

#include "cubesvd/model/queries.hpp"

namespace cubesvd {

/// Answers the questions of one batch, and counts their notices by kind. Spelling hints cost more
/// than an answer, so only the first few answers with notices get them. The batch borrows a Model.
class QuestionBatch {
 public:
  explicit QuestionBatch(Snapshot model, AnswerOptions options = {})
      : model_(std::move(model)), options_(std::move(options)) {}

  /// Answers one question on the calling thread.
  [[nodiscard]] Answer answer(const Question& question, Count count);
  /// Answers in parallel, with the same results as answering the questions one by one.
  [[nodiscard]] std::vector<Answer> answer(std::span<const Question> questions, Count count,
                                           const Context& context);

  /// One notice for each kind so far, with the number of questions that had it, and an example.
  [[nodiscard]] std::vector<std::string> notices() const;

 private:
  struct NoticeCount {
    std::string kind;
    std::string first_text;
    Count questions = 0;
  };

  [[nodiscard]] Hints next_hints() const;
  void count_notices(const Answer& answer);

  Snapshot model_;
  AnswerOptions options_;
  Count answered_ = 0;
  Count with_notices_ = 0;
  std::vector<NoticeCount> counts_;
};

/// Reads a question from each row of a table. A column is found by the name of its mode, and
/// "given" holds tags between `|`. Other columns are not read. Taggings may also be asked about
/// with a user and an item in each row, and no header. It throws what `read_dataset` throws.
/// @param ranked by default the one mode without a column, or else the mode that was trained for.
[[nodiscard]] Result<std::vector<Question>> read_questions(
    const Model& model, const Input& input, const InputOptions& reading = {},
    const std::optional<ModeRef>& ranked = {}, const Context& context = {});

/// Answers each row of such a table, and hands on each answer in the order of the rows. The report
/// has the notices of a QuestionBatch.
[[nodiscard]] Report recommend_batch(
    const Model& model, const Input& input, const InputOptions& reading, Count count,
    const std::function<void(const Question&, const Answer&)>& on_answer,
    const Context& context = {}, const AnswerOptions& options = {},
    const std::optional<ModeRef>& ranked = {});

}  // namespace cubesvd
