#include "cubesvd/eval/metrics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/base/stopwatch.hpp"
#include "rank/scorer.hpp"

namespace cubesvd {
namespace {

// How one question was answered.
struct QuestionOutcome {
  /// The right answers among the first `length` of the list.
  [[nodiscard]] double hits_within(Count length) const {
    return static_cast<double>(std::ranges::upper_bound(hit_places, length) - hit_places.begin());
  }

  /// The places in the list, from 1, that hold a right answer.
  std::vector<Count> hit_places;
  Count right_answers = 0;
  /// For a column: the filtered rank of each held-out row.
  std::vector<double> row_ranks;
  double seconds = 0;
};

using Outcomes = std::span<const QuestionOutcome>;

QuestionOutcome ask_held_out(const RankingEngine& engine, const HeldOutQuestion& question,
                             Count list_length, Task task) {
  const Stopwatch stopwatch;
  const Ranking list = engine.rank(question.query, list_length);
  QuestionOutcome outcome{.right_answers = question.answers.size(), .seconds = stopwatch.seconds()};
  for (Count i = 0; i < list.size(); ++i) {
    if (question.is_right(list[i].index)) outcome.hit_places.push_back(i + 1);
  }
  if (task == Task::post_tags) return outcome;
  const std::vector<double> ranks = filtered_ranks(engine, question);
  for (Count i = 0; i < ranks.size(); ++i)
    outcome.row_ranks.insert(outcome.row_ranks.end(), question.answers[i].rows, ranks[i]);
  return outcome;
}

template <class ValueOf>
Estimate mean_over_questions(Outcomes outcomes, const ValueOf& value_of) {
  std::vector<double> samples(outcomes.size());
  std::ranges::transform(outcomes, samples.begin(), value_of);
  return estimate_mean(samples);
}

template <class ValueOf>
Estimate mean_over_rows(Outcomes outcomes, const ValueOf& value_of_rank) {
  std::vector<double> samples;
  for (const QuestionOutcome& outcome : outcomes)
    std::ranges::transform(outcome.row_ranks, std::back_inserter(samples), value_of_rank);
  return estimate_mean(samples);
}

double precision_at(Count length, const QuestionOutcome& outcome) {
  return outcome.hits_within(length) / static_cast<double>(length);
}

double recall_at(Count length, const QuestionOutcome& outcome) {
  return outcome.hits_within(length) / static_cast<double>(outcome.right_answers);
}

// The ideal list has as many right answers as fit in it.
double ndcg_at(Count length, const QuestionOutcome& outcome) {
  const auto gain_at = [](Count place) { return 1 / std::log2(static_cast<double>(place + 1)); };
  double gain = 0;
  for (const Count place : outcome.hit_places) gain += gain_at(place);
  double ideal_gain = 0;
  for (Count place = 1; place <= std::min(length, outcome.right_answers); ++place)
    ideal_gain += gain_at(place);
  return gain / ideal_gain;
}

double average_precision_at(Count length, const QuestionOutcome& outcome) {
  double sum = 0;
  for (const Count place : outcome.hit_places) sum += precision_at(place, outcome);
  return sum / static_cast<double>(std::min(length, outcome.right_answers));
}

// F1 is a function of two means, so its interval comes from the delta method. The mean of its
// tangent at (p, r) is F1 itself, and the tangent's spread gives the interval.
Estimate f1_at(Count length, Outcomes outcomes) {
  const double p = mean_over_questions(outcomes, std::bind_front(precision_at, length)).value;
  const double r = mean_over_questions(outcomes, std::bind_front(recall_at, length)).value;
  if (p + r == 0) return {};
  return mean_over_questions(outcomes, [&](const QuestionOutcome& outcome) {
    return 2 * (r * r * precision_at(length, outcome) + p * p * recall_at(length, outcome)) /
           ((p + r) * (p + r));
  });
}

MethodScores scores_of_tags(Outcomes outcomes, Count list_length) {
  const auto heading = [](bool is_shown, std::string_view name, Count length) {
    return is_shown ? fmt::format("{}@{}", name, length) : "";
  };
  MethodScores result;
  std::vector<Score>& scores = result.scores;
  for (Count n = 1; n <= list_length; ++n)
    scores.push_back({"precision", heading(n == 1 || n == list_length, "P", n),
                      mean_over_questions(outcomes, std::bind_front(precision_at, n)), n});
  for (Count n = 1; n <= list_length; ++n)
    scores.push_back({"recall", heading(n == list_length, "R", n),
                      mean_over_questions(outcomes, std::bind_front(recall_at, n)), n});
  for (Count n = 1; n <= list_length; ++n)
    scores.push_back(
        {"f1", heading(n == 1 || n == 3 || n == list_length, "F1", n), f1_at(n, outcomes), n});
  result.main_score = scores.size() - 1;
  scores.push_back(
      {"ndcg", "nDCG", mean_over_questions(outcomes, std::bind_front(ndcg_at, list_length))});
  scores.push_back(
      {"map", "MAP",
       mean_over_questions(outcomes, std::bind_front(average_precision_at, list_length))});
  return result;
}

MethodScores scores_of_column(Outcomes outcomes, Count list_length) {
  MethodScores result;
  std::vector<Score>& scores = result.scores;
  scores.push_back({"mrr", "MRR", mean_over_rows(outcomes, [](double rank) { return 1 / rank; })});
  for (const Count length : {1, 3, 10}) {
    const auto is_hit = [&](double rank) {
      return rank <= static_cast<double>(length) ? 1.0 : 0.0;
    };
    scores.push_back(
        {"hits", fmt::format("hits@{}", length), mean_over_rows(outcomes, is_hit), length});
  }
  scores.push_back({"recall", fmt::format("recall@{}", list_length),
                    mean_over_questions(outcomes, std::bind_front(recall_at, list_length))});
  scores.push_back({"ndcg", fmt::format("nDCG@{}", list_length),
                    mean_over_questions(outcomes, std::bind_front(ndcg_at, list_length))});
  return result;
}

}  // namespace

Estimate MethodScores::at(std::string_view key, std::optional<Count> length) const {
  for (const Score& score : scores) {
    if (score.key == key && score.length == length) return score.estimate;
  }
  throw InvalidArgument(fmt::format("there is no score {} of that length", key));
}

MethodScores measure(const RankingEngine& engine, std::span<const HeldOutQuestion> questions,
                     std::optional<Count> list_length, const Context& context) {
  if (questions.empty()) throw InvalidArgument("there are no test rows");
  const Task task = task_of(engine.table().rows.roles, questions[0].query.mode);
  constexpr Count kUsualTagListLength = 5;
  constexpr Count kUsualColumnListLength = 10;
  const Count length =
      list_length.value_or(task == Task::post_tags ? kUsualTagListLength : kUsualColumnListLength);
  if (length == 0) throw InvalidArgument("a list must have room for an answer");

  const ThreadScope threads(context);
  std::vector<QuestionOutcome> outcomes(questions.size());
  constexpr Count kQuestionsPerPart = 16;
  const Count parts = part_count(questions.size(), kQuestionsPerPart);
  for_each_part(parts, [&](Count part) {
    for (Count i = part; i < questions.size(); i += parts) {
      // Only part 0 runs on the calling thread, which is where progress is reported.
      if (part == 0)
        context.checkpoint("testing",
                           static_cast<double>(i) / static_cast<double>(questions.size()));
      context.check_stop();
      outcomes[i] = ask_held_out(engine, questions[i], length, task);
    }
  });

  MethodScores result = task == Task::post_tags ? scores_of_tags(outcomes, length)
                                                : scores_of_column(outcomes, length);
  std::ranges::sort(outcomes, {}, &QuestionOutcome::seconds);
  result.query_seconds = outcomes[outcomes.size() / 2].seconds;
  return result;
}

}  // namespace cubesvd
