#include "rank/held_out.hpp"

#include <cmath>
#include <functional>

#include "cubesvd/base/error.hpp"
#include "data/matching.hpp"
#include "rank/index/table_index.hpp"
#include "tensor/entry_order.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

using ToTrainingLabel = std::function<std::optional<Index>(Mode, Index)>;

// A label may be among the answers twice, by its id and by its display name.
void merge_equal_answers(std::vector<RightAnswer>& answers) {
  std::ranges::stable_sort(answers, {}, &RightAnswer::label);
  std::vector<RightAnswer> merged;
  for (const RightAnswer& answer : answers) {
    if (answer.label && !merged.empty() && merged.back().label == answer.label) {
      merged.back().rows += answer.rows;
    } else {
      merged.push_back(answer);
    }
  }
  answers = std::move(merged);
}

std::vector<HeldOutQuestion> group_into_questions(const Shape& shape, const Entries& rows,
                                                  Mode ranked, const ToTrainingLabel& to_training) {
  const std::vector<Mode> given = other_modes(shape.size(), ranked);
  const Runs groups = sort_into_runs(rows, shape, given, modes_to_sort(given, shape.size()));
  const Buffer<Index>& answers = rows.coordinates[ranked];
  std::vector<HeldOutQuestion> questions(groups.size());
  for (Count number = 0; number < groups.size(); ++number) {
    const std::span<const Count> group = groups[number];
    HeldOutQuestion& question = questions[number];
    question.query = {ranked, std::vector<std::optional<Index>>(shape.size())};
    for (const Mode mode : given)
      question.query.labels[mode] = to_training(mode, rows.coordinates[mode][group[0]]);
    // The rows are sorted by cell, so those that repeat an answer lie side by side.
    for (Count i = 0; i < group.size(); ++i) {
      if (i > 0 && answers[group[i]] == answers[group[i - 1]]) {
        ++question.answers.back().rows;
      } else {
        question.answers.push_back({to_training(ranked, answers[group[i]])});
      }
    }
    merge_equal_answers(question.answers);
  }
  return questions;
}

}  // namespace

bool HeldOutQuestion::is_right(Index label) const {
  return std::ranges::find(answers, std::optional(label), &RightAnswer::label) != answers.end();
}

std::vector<HeldOutQuestion> held_out_questions(const SparseTensor& cells, Mode mode) {
  return group_into_questions(cells.shape(), cells.entries(), mode,
                              [](Mode, Index label) { return label; });
}

std::vector<HeldOutQuestion> held_out_questions(const Vocabularies& training,
                                                const Dataset& held_out, Mode mode) {
  if (held_out.modes().size() != training.size())
    throw DataError("the held-out data has another number of modes than the training data");
  std::vector<std::vector<std::optional<Index>>> matches;
  for (Mode other = 0; other < training.size(); ++other)
    matches.push_back(match_labels(training[other], held_out.modes()[other]).value);

  // As in training, a row with the value 0 is one that did not happen.
  const auto events = events_of(held_out);
  std::vector<bool> happened;
  for (const double value : events->rows().values) happened.push_back(value != 0);
  return group_into_questions(held_out.shape(), events->select(happened).rows(), mode,
                              [&](Mode own, Index label) { return matches[own][label]; });
}

std::vector<double> filtered_ranks(const RankingEngine& engine, const HeldOutQuestion& question) {
  const std::vector<double> scores = engine.scores(question.query);
  // Any comparison with NaN is false, so these labels do not compete. The answers that training
  // holds are NaN already, unless the method lists them.
  std::vector<double> rivals = scores;
  for (const RightAnswer& answer : question.answers) {
    if (answer.label) rivals[*answer.label] = NAN;
  }
  for (const Index label : question.also_true) rivals[label] = NAN;

  const PatchedArray<double>& popularity = engine.index().totals(question.query.mode);
  const auto rank_of = [&](Index answer) {
    double rank = 1;
    for (Index rival = 0; rival < rivals.size(); ++rival) {
      if (rivals[rival] > scores[answer]) rank += 1;
      if (rivals[rival] != scores[answer] || popularity[rival] < popularity[answer]) continue;
      rank += popularity[rival] > popularity[answer] ? 1 : 0.5;
    }
    return rank;
  };
  std::vector<double> ranks;
  ranks.reserve(question.answers.size());
  for (const RightAnswer& answer : question.answers) {
    const bool is_listed = answer.label && !std::isnan(scores[*answer.label]);
    ranks.push_back(is_listed ? rank_of(*answer.label) : INFINITY);
  }
  return ranks;
}

}  // namespace cubesvd
