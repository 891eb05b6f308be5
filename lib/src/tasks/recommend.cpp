#include "cubesvd/tasks/recommend.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/parallel.hpp"

namespace cubesvd {

Hints QuestionBatch::next_hints() const {
  constexpr Count kMostAnswersWithHints = 5;
  return with_notices_ < kMostAnswersWithHints ? Hints::spelling : Hints::none;
}

void QuestionBatch::count_notices(const Answer& answer) {
  ++answered_;
  if (!answer.notices.empty()) ++with_notices_;
  std::set<std::string_view> counted_kinds;
  for (Count i = 0; i < answer.notices.size(); ++i) {
    const std::string& kind = answer.notice_kinds[i];
    if (!counted_kinds.insert(kind).second) continue;
    auto count = std::ranges::find(counts_, kind, &NoticeCount::kind);
    if (count == counts_.end()) count = counts_.insert(count, {kind, answer.notices[i]});
    ++count->questions;
  }
}

Answer QuestionBatch::answer(const Question& question, Count count) {
  Answer result = recommend(model_, question, count, next_hints(), options_);
  count_notices(result);
  return result;
}

std::vector<Answer> QuestionBatch::answer(std::span<const Question> questions, Count count,
                                          const Context& context) {
  constexpr Count kQuestionsPerTask = 16;
  const ThreadScope threads(context);
  std::vector<Answer> answers(questions.size());
  parallel_for(
      questions.size(),
      [&](Count i) {
        context.check_stop();
        answers[i] = recommend(model_, questions[i], count, Hints::none, options_);
      },
      kQuestionsPerTask);
  // Whether an answer gets spelling hints depends on the answers before it, so the few
  // questions that need hints are asked again in order.
  for (Count i = 0; i < answers.size(); ++i) {
    if (!answers[i].notices.empty() && next_hints() == Hints::spelling) {
      answers[i] = answer(questions[i], count);
    } else {
      count_notices(answers[i]);
    }
  }
  return answers;
}

std::vector<std::string> QuestionBatch::notices() const {
  std::vector<std::string> texts;
  texts.reserve(counts_.size());
  for (const auto& [kind, first_text, questions] : counts_) {
    texts.push_back(questions == 1 ? first_text
                                   : fmt::format("{} of {} questions have {}; for the first, {}",
                                                 questions, answered_, kind, first_text));
  }
  return texts;
}

Report recommend_batch(const Model& model, const Input& input, const InputOptions& reading,
                       Count count,
                       const std::function<void(const Question&, const Answer&)>& on_answer,
                       const Context& context, const AnswerOptions& options,
                       const std::optional<ModeRef>& ranked) {
  // The answers are handed on in pieces, so that they are never all in memory.
  constexpr Count kResultsPerPiece = 20'000;
  constexpr Count kLeastQuestionsPerPiece = 64;
  const Count piece_size =
      std::max(kResultsPerPiece / std::max<Count>(count, 1), kLeastQuestionsPerPiece);
  auto [questions, report] = read_questions(model, input, reading, ranked, context);
  QuestionBatch batch(model, options);
  for (Count first = 0; first < questions.size(); first += piece_size) {
    context.checkpoint("answering",
                       static_cast<double>(first) / static_cast<double>(questions.size()));
    const auto piece =
        std::span(questions).subspan(first, std::min(piece_size, questions.size() - first));
    const std::vector<Answer> answers = batch.answer(piece, count, context);
    for (Count i = 0; i < piece.size(); ++i) on_answer(piece[i], answers[i]);
  }
  std::ranges::move(batch.notices(), std::back_inserter(report.notices));
  return report;
}

}  // namespace cubesvd
