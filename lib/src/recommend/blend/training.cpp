#include "recommend/blend/training.hpp"

#include <cmath>

#include "base/parallel.hpp"
#include "cubesvd/decomp/hosvd.hpp"
#include "decomp/completion/hold_out.hpp"
#include "recommend/blend/evidence.hpp"
#include "recommend/blend/synonyms.hpp"
#include "recommend/label_parts.hpp"
#include "recommend/learning/boosting.hpp"
#include "recommend/parts.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

constexpr double kWantedQuestions = 9000;

// Asks for one hidden entry's answer, now and then with some of its labels left open.
Prediction question_about(const Shape& cell, Mode answer, Random& random) {
  constexpr double kOpenShare = 0.2;
  Prediction question{answer, {cell.begin(), cell.end()}};
  const std::vector<Mode> given = other_modes(cell.size(), answer);
  if (given.size() == 1 || random.uniform() >= kOpenShare) return question;
  const Mode kept = given[random.below(given.size())];
  for (const Mode mode : given) {
    if (mode != kept && (given.size() == 2 || random.below(2) == 0)) question.given[mode].reset();
  }
  return question;
}

struct Asked {
  Evidence::Description description;
  bool is_right = false;
  double weight = 1;
};

// The weaker wrong candidates are many and alike, so a sample stands for them.
std::vector<Asked> ask_about(const Shape& cell, Mode answer, const EvidenceSources& sources,
                             const RowIndex& rows, const RowIndex& hidden, Random random) {
  constexpr Count kAlwaysKept = 16;
  constexpr Count kOneIn = 4;
  const Prediction question = question_about(cell, answer, random);
  const Evidence evidence(sources, rows, question);
  const auto also_right = cell_of(question) ? hidden.fiber(answer, cell) : std::span<const Index>{};
  std::vector<Asked> asked;
  for (Count place = 0; const Index y : evidence.candidates()) {
    const bool is_right = y == cell[answer];
    const bool is_sampled = !is_right && place++ >= kAlwaysKept;
    // An answer that only hidden rows have could be a candidate for no other reason.
    if (rows.totals(answer)[y] == 0 || (is_sampled && random.below(kOneIn) > 0) ||
        (!is_right && std::ranges::binary_search(also_right, y)))
      continue;
    asked.push_back({evidence.describe(y), is_right, is_sampled ? kOneIn : 1.0});
  }
  return asked;
}

void add_examples(const SparseTensor& hidden, Mode answer, const EvidenceSources& sources,
                  const RowIndex& rows, std::uint64_t seed, ExampleSets& sets,
                  const Context& context) {
  constexpr Count kOneInValidation = 6;
  const RowIndex hidden_index(hidden, std::nullopt, context);
  std::vector<std::vector<Asked>> questions(hidden.size());
  parallel_for(
      hidden.size(),
      [&](Count entry) {
        context.check_stop();
        Shape cell(hidden.order());
        hidden.entries().read_cell(entry, cell);
        questions[entry] =
            ask_about(cell, answer, sources, rows, hidden_index, Random(seed, entry));
      },
      16);
  for (Shape cell(hidden.order()); std::vector<Asked> & question : questions) {
    hidden.entries().read_cell(&question - questions.data(), cell);
    if (const auto listed = sources.state.roles.listed) cell[*listed] = 0;
    Examples& examples =
        cell_hash(0, cell) % kOneInValidation == 0 ? sets.validation : sets.training;
    for (auto& [description, is_right, weight] : std::exchange(question, {}))
      examples.add(description.features, Evidence::prior_of(description.features), is_right,
                   weight);
  }
}

// Fits all sources to the rows that one round leaves, and asks about those that it hides.
void run_round(const PredictorState& whole, std::span<const Mode> predicted, double share,
               std::uint64_t seed, std::span<ExampleSets> sets, const Context& context) {
  // A few rows go without the others of their post, since a known post may yet gain a tag.
  constexpr double kLoneShare = 0.02;
  const SparseTensor& x = *whole.rows;
  std::vector<bool> chosen = hold_out_rows(x, whole.roles.listed, (1 - kLoneShare) * share, seed);
  const std::vector<bool> lone = hold_out_rows(x, std::nullopt, kLoneShare * share, ~seed);
  std::transform(chosen.begin(), chosen.end(), lone.begin(), chosen.begin(), std::logical_or{});
  const SparseTensor hidden(x.shape(), select_entries(x, chosen), context);
  if (hidden.size() == 0 || hidden.size() == x.size()) return;
  chosen.flip();
  PredictorState state{
      std::make_shared<const SparseTensor>(x.shape(), select_entries(x, chosen), context),
      whole.roles};
  const RowIndex rows(*state.rows, state.roles.users, context);
  state.decomposition = std::make_shared<const Decomposition>(
      hosvd(*make_operator(*state.rows), {.ranks = whole.decomposition->ranks(), .seed = seed},
            context)
          .value);
  for (Mode mode = 0; mode < x.order(); ++mode)
    state.parts[vectors_name(mode)] =
        label_vectors(label_profiles(rows, mode, state.roles.users), seed, context);
  for (Count k = 0; k < predicted.size(); ++k) {
    state.parts.merge(learn_softmax_cp(*state.rows, predicted[k], {}, seed, context));
    add_examples(hidden, predicted[k], {state, predicted[k]}, rows, seed, sets[k], context);
  }
}

}  // namespace

std::string trees_name(Mode mode) { return "predict" + std::to_string(mode) + "_trees"; }

std::vector<bool> hold_out_rows(const SparseTensor& rows, std::optional<Mode> listed, double share,
                                std::uint64_t seed) {
  std::vector<bool> is_held(rows.size());
  Shape cell(rows.order());
  for (Count entry = 0; entry < rows.size(); ++entry) {
    rows.entries().read_cell(entry, cell);
    if (listed) cell.at(*listed) = 0;
    is_held[entry] = Random(cell_hash(seed, cell)).uniform() < share;
  }
  return is_held;
}

Predictor train_predictor(PredictorState state, std::span<const Mode> predicted, std::uint64_t seed,
                          const Context& context) {
  constexpr double kMostHiddenShare = 0.1;
  constexpr double kMostRounds = 6;

  if (!state.rows || !state.decomposition)
    throw InvalidArgument("training needs rows and their HO-SVD");
  for (const Mode mode : predicted) require_mode(state.rows->shape(), mode);
  const ThreadScope threads(context);
  const auto size = static_cast<double>(state.rows->size());
  const double share = std::min(kMostHiddenShare, 1.5 * kWantedQuestions / size);
  const auto rounds = static_cast<Count>(
      std::clamp(std::round(kWantedQuestions / (share * size)), 1.0, kMostRounds));
  std::vector<ExampleSets> sets(predicted.size());
  for (Count round = 0; round < rounds && !predicted.empty(); ++round)
    run_round(state, predicted, share, Random(seed, round).next(), sets, context);
  for (Count k = 0; k < predicted.size(); ++k) {
    state.parts[trees_name(predicted[k])] = grow_trees(std::move(sets[k]), seed, context);
    state.parts.merge(learn_softmax_cp(*state.rows, predicted[k], {}, seed, context));
  }
  return Predictor(std::move(state), context);
}

Predictor extend(const Predictor& predictor, PredictorState state, const Context& context) {
  return extend(predictor.state(), std::move(state), context);
}

void keep_labels(PredictorState& state, Mode mode, Index size, std::span<const Index> kept) {
  std::vector names{vectors_name(mode)};
  for (Mode answer = 0; answer < state.rows->order(); ++answer)
    names.push_back(table_name(answer, mode));
  for (const std::string& name : names) {
    if (state.parts.contains(name)) keep_rows(state.parts, name, size, kept);
  }
}

Predictor extend(const PredictorState& old, PredictorState state, const Context& context) {
  if (!state.rows || state.rows->order() != old.rows->order() ||
      !std::ranges::equal(old.rows->shape(), state.rows->shape(), std::less_equal{}))
    throw InvalidArgument("an extension must keep every label");
  for (Mode mode = 0; mode < old.rows->order(); ++mode) {
    if (!old.parts.contains(trees_name(mode))) continue;
    state.parts[trees_name(mode)] = old.parts.at(trees_name(mode));
    state.parts.merge(learn_softmax_cp(*state.rows, mode, old.parts, kDefaultSeed, context));
  }
  return Predictor(std::move(state), context, old.parts);
}

}  // namespace cubesvd
