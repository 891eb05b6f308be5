#include "cubesvd/base/error.hpp"
#include "rank/baselines/shares.hpp"
#include "rank/held_out.hpp"
#include "rank/methods.hpp"
#include "rank/parts.hpp"
#include "rank/table_rows.hpp"
#include "tensor/shape.hpp"

// The baseline `count`: an answer's share of the rows of one given label. Which mode that label is
// from is chosen on held-out training rows, and is kept as a matrix of one number.
namespace cubesvd {
namespace {

std::string counted_mode_part(Mode ranked) {
  return "predict" + std::to_string(ranked) + "_counted";
}

Part as_part(Mode mode) { return {DenseTensor({1, 1}, {static_cast<double>(mode)})}; }

class CountScorer final : public Scorer {
 public:
  explicit CountScorer(Mode counted) : counted_(counted) {}

  void score(const QueryContext& context, TopAnswers& top) const override {
    offer_shares(std::array{context.answers_with(counted_)}, top);
  }

 private:
  Mode counted_;
};

double sum_of_reciprocal_ranks(const RankingEngine& engine,
                               std::span<const HeldOutQuestion> questions, const Context& context) {
  double sum = 0;
  for (const HeldOutQuestion& question : questions) {
    context.check_stop();
    for (const double rank : filtered_ranks(engine, question)) sum += 1 / rank;
  }
  return sum;
}

Mode best_mode_to_count(const LearningSetup& setup) {
  constexpr double kMostHeldOut = 5000;
  const TableRows& rows = setup.index.rows();
  const std::vector<Mode> modes = other_modes(setup.index.order(), setup.mode);
  const double share = std::min(0.1, kMostHeldOut / static_cast<double>(rows.cells->size()));
  std::vector<bool> chosen =
      hold_out_groups(rows.cells->entries(), rows.roles.together, share, setup.seed);
  if (modes.size() == 1 || std::ranges::count(chosen, false) == 0) return modes[0];
  const auto questions = held_out_questions(*rows.select(chosen, setup.context).cells, setup.mode);
  chosen.flip();
  const TableIndex rest(rows.select(chosen, setup.context));

  std::vector<double> scores;
  scores.reserve(modes.size());
  for (const Mode mode : modes) {
    const Parts parts{{counted_mode_part(setup.mode), as_part(mode)}};
    const RankingEngine trial({rest.rows(), {parts}, {{setup.mode, {"count"}}}}, rest);
    scores.push_back(sum_of_reciprocal_ranks(trial, questions, setup.context));
  }
  return modes[std::ranges::max_element(scores) - scores.begin()];
}

}  // namespace

void learn_mode_to_count(const LearningSetup& setup, Learned& learned) {
  const std::string name = counted_mode_part(setup.mode);
  if (!learned.parts.contains(name)) learned.parts[name] = as_part(best_mode_to_count(setup));
}

ScorerPointer count_scorer(const RankingSetup& setup) {
  const auto stored = matrix_part(setup.learned.parts, counted_mode_part(setup.mode)).values();
  for (const Mode mode : other_modes(setup.index.order(), setup.mode)) {
    if (stored.size() == 1 && stored[0] == static_cast<double>(mode))
      return std::make_unique<CountScorer>(mode);
  }
  throw InvalidArgument("count needs another mode to count with");
}

}  // namespace cubesvd
