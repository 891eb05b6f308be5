#include <cmath>

#include "decomp/completion/hold_out.hpp"
#include "rank/learning/rounds.hpp"
#include "rank/learning/shuffle.hpp"
#include "rank/scorer.hpp"
#include "rank/table_rows.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

constexpr double kWantedColumnQuestions = 9000;
constexpr Count kQuestionsPerEarlyStopper = 6;

// Users also ask with only some of the columns, so a fifth of the questions leave some open.
void leave_some_open(Query& query, Random& random) {
  constexpr double kShareWithOpenModes = 0.2;
  const std::vector<Mode> given = other_modes(query.labels.size(), query.mode);
  if (given.size() == 1 || random.uniform() >= kShareWithOpenModes) return;
  const Mode kept = given[random.below(given.size())];
  for (const Mode mode : given) {
    if (mode != kept && (given.size() == 2 || random.below(2) == 0)) query.labels[mode].reset();
  }
}

// Asks for one answer. The other true answers are ignored, unless a mode is left open.
TrainingQuestion column_question(const Query& query, Index answer,
                                 std::span<const Index> true_answers, Random random) {
  TrainingQuestion question{query, {answer}};
  leave_some_open(question.query, random);
  if (question.query.labels == query.labels)
    question.ignored.assign(true_answers.begin(), true_answers.end());
  question.negative_sampling = random;
  return question;
}

void ask_about_hidden_cells(const TableIndex& hidden, Mode mode, Round& round) {
  const SparseTensor& cells = *hidden.rows().cells;
  Shape cell(cells.order());
  for (Count entry = 0; entry < cells.size(); ++entry) {
    cells.entries().read_cell(entry, cell);
    TrainingQuestion question =
        column_question({mode, {cell.begin(), cell.end()}}, cell[mode], hidden.fiber(mode, cell),
                        Random(round.seed, entry));
    // Rows that come together are much alike, so they all go to one side.
    if (const auto together = hidden.roles().together) cell[*together] = 0;
    question.is_for_early_stopping = cell_hash(0, cell) % kQuestionsPerEarlyStopper == 0;
    round.questions.push_back(std::move(question));
  }
}

std::vector<bool> cells_to_hide(const TableRows& rows, double share, std::uint64_t seed) {
  // A few rows are hidden without the rest of their group, since a known post may yet gain a tag.
  constexpr double kShareAlone = 0.02;
  const Entries& cells = rows.cells->entries();
  std::vector<bool> is_hidden =
      hold_out_groups(cells, rows.roles.together, (1 - kShareAlone) * share, seed);
  const std::vector<bool> is_alone =
      hold_out_groups(cells, std::nullopt, kShareAlone * share, ~seed);
  for (Count entry = 0; entry < cells.size(); ++entry) {
    if (is_alone[entry]) is_hidden[entry] = true;
  }
  return is_hidden;
}

}  // namespace

void make_column_rounds(const TableIndex& index, std::span<const Mode> modes, std::uint64_t seed,
                        const Context& context, const TakeRound& take) {
  constexpr double kMostHiddenShare = 0.1;
  constexpr double kMostRounds = 6;
  const auto size = static_cast<double>(index.size());
  const double share = std::min(kMostHiddenShare, 1.5 * kWantedColumnQuestions / size);
  const auto rounds = static_cast<Count>(
      std::clamp(std::round(kWantedColumnQuestions / (share * size)), 1.0, kMostRounds));
  for (Count number = 0; number < rounds; ++number) {
    Round round{.seed = Random(seed, number).next()};
    const std::vector<bool> is_hidden = cells_to_hide(index.rows(), share, round.seed);
    const auto hidden_cells = static_cast<Count>(std::ranges::count(is_hidden, true));
    if (hidden_cells == 0 || hidden_cells == index.size()) continue;
    const TableIndex hidden(index.rows().select(is_hidden, context));
    for (const Mode mode : modes) ask_about_hidden_cells(hidden, mode, round);
    round.is_visible = is_hidden;
    round.is_visible.flip();
    take(round);
  }
}

Round validation_round(const TableIndex& index, std::vector<HeldOutQuestion> questions,
                       std::uint64_t seed) {
  constexpr Count kMostQuestions = 20'000;
  Random random(seed);
  shuffle(std::span(questions), random);
  Round round{std::vector(index.size(), true), {}, seed};
  for (Count number = 0; number < questions.size() && round.questions.size() < kMostQuestions;
       ++number) {
    const Query& query = questions[number].query;
    std::vector<Index> answers;
    for (const RightAnswer& answer : questions[number].answers) {
      if (answer.label) answers.push_back(*answer.label);
    }
    const Count first = round.questions.size();
    if (task_of(index.roles(), query.mode) == Task::post_tags) {
      round.questions.push_back({query, answers});
    } else {
      for (const Index answer : answers)
        round.questions.push_back(column_question(query, answer, answers, Random(random.next())));
    }
    for (TrainingQuestion& question : std::span(round.questions).subspan(first))
      question.is_for_early_stopping = number % kQuestionsPerEarlyStopper == 0;
  }
  return round;
}

}  // namespace cubesvd
