#include "cubesvd/recommend/predictor.hpp"

#include <cmath>

#include "analysis/best_of.hpp"
#include "base/parallel.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "recommend/blend/evidence.hpp"
#include "recommend/blend/synonyms.hpp"
#include "recommend/blend/training.hpp"
#include "recommend/learning/forest.hpp"
#include "recommend/parts.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {

struct Predictor::Engine {
  struct Blend {
    EvidenceSources sources;
    Forest forest;
  };

  // What no revision changes.
  struct Learned {
    PredictorState state;
    std::vector<Synonyms> synonyms;
    std::map<Mode, Blend> blends;
  };

  Engine(PredictorState given, const Context& context, const Parts& earlier)
      : rows(*given.rows, given.roles.users, context) {
    const auto own = std::make_shared<Learned>(Learned{std::move(given)});
    auto& [state, synonyms, blends] = *own;
    for (Mode mode = 0; mode < rows.order(); ++mode) {
      CsrMatrix profiles = label_profiles(rows, mode, state.roles.users);
      if (const std::string name = vectors_name(mode); !state.parts.contains(name))
        state.parts[name] = earlier.contains(name)
                                ? updated_vectors(profiles, matrix_part(earlier, name), context)
                                : label_vectors(profiles, kDefaultSeed, context);
      synonyms.emplace_back(mode, state.roles.users, std::move(profiles),
                            matrix_part(state.parts, vectors_name(mode)));
    }
    for (Mode mode = 0; mode < rows.order(); ++mode) {
      if (state.parts.contains(trees_name(mode)))
        blends.emplace(mode, Blend{{state, mode},
                                   {matrix_part(state.parts, trees_name(mode)),
                                    Evidence::width(rows.order())}});
    }
    learned = own;
  }

  void require_inside(const Prediction& question) const {
    require_mode(rows.shape(), question.mode);
    bool is_inside =
        question.given.size() == rows.order() &&
        (question.allowed.empty() || question.allowed.size() == rows.shape()[question.mode]);
    for (const Mode mode : other_modes(rows.order(), question.mode))
      is_inside = is_inside && question.given[mode].value_or(0) < rows.shape()[mode];
    if (!is_inside) throw InvalidArgument("the question is outside the training data");
  }

  [[nodiscard]] const Blend& blend_for(Mode mode) const {
    if (!learned->blends.contains(mode))
      throw InvalidArgument("the model was not trained to predict this mode");
    return learned->blends.at(mode);
  }

  // Trees are what makes the blend of use for a question with open modes, and small data has none.
  [[nodiscard]] bool is_for_counting(const Prediction& question) const {
    if (!learned->blends.contains(question.mode)) return true;
    const bool is_given =
        std::ranges::any_of(other_modes(rows.order(), question.mode),
                            [&](Mode mode) { return question.given[mode].has_value(); });
    return !is_given || (learned->blends.at(question.mode).forest.empty() && !cell_of(question));
  }

  // Without training: each given label's shares, drawn a little towards the popular answers. Their
  // product favours the answers that go with all of the labels.
  [[nodiscard]] std::vector<double> counted_chances(const Prediction& question) const {
    const auto& totals = rows.totals(question.mode);
    std::vector chances(rows.shape()[question.mode], 1.0);
    double given = 0;
    for (const Mode mode : other_modes(rows.order(), question.mode)) {
      if (!question.given[mode]) continue;
      ++given;
      const SparseRow counts = rows.pairs(mode, question.mode)[question.given[mode]];
      for (Count k = 0; k < counts.size(); ++k)
        chances[counts.indices[k]] *=
            1 + counts.values[k] / rows.unit() * (rows.total() / totals[counts.indices[k]]);
    }
    for (Index y = 0; y < chances.size(); ++y)
      chances[y] = totals[y] / rows.total() *
                   (given > 1 && chances[y] > 1 ? std::pow(chances[y], 1 / given) : chances[y]);
    scale(chances, 1 / std::reduce(chances.begin(), chances.end()));
    return chances;
  }

  RowIndex rows;
  std::shared_ptr<const Learned> learned;
};

Predictor::Predictor(PredictorState state, const Context& context, const Parts& earlier) {
  constexpr Count kDoublesPerPair = 3;
  if (!state.rows || state.rows->size() == 0 || std::ranges::min(state.rows->values()) <= 0)
    throw InvalidArgument("prediction needs rows, with values above 0");
  const Mode order = state.rows->order();
  context.require_memory(dense_bytes(state.rows->size(), kDoublesPerPair * order * order),
                         "indexing the rows");
  const ThreadScope threads(context);
  engine_ = std::make_shared<const Engine>(std::move(state), context, earlier);
}

const PredictorState& Predictor::state() const { return engine_->learned->state; }

bool Predictor::is_trained_for(Mode mode) const { return engine_->learned->blends.contains(mode); }

Ranking Predictor::known_answers(const Prediction& question) const {
  engine_->require_inside(question);
  const std::optional<Shape> cell = cell_of(question);
  if (!cell) return {};
  const RowIndex& rows = engine_->rows;
  Ranking known;
  const auto values = rows.fiber_values(question.mode, *cell);
  for (const Index y : rows.fiber(question.mode, *cell))
    known.push_back({y, static_cast<float>(values[known.size()] * std::min(rows.unit(), 1e20))});
  std::ranges::stable_sort(known, std::greater{}, &Scored::score);
  return known;
}

std::vector<double> Predictor::scores(const Prediction& question, RankingMethod method) const {
  engine_->require_inside(question);
  const RowIndex& rows = engine_->rows;
  if (method == RankingMethod::popular) {
    std::vector<double> totals(rows.shape()[question.mode]);
    for (Index y = 0; y < totals.size(); ++y) totals[y] = rows.totals(question.mode)[y];
    return totals;
  }
  if (method == RankingMethod::mix || method == RankingMethod::count)
    return mixed_shares(rows, question);
  if (method == RankingMethod::blend && engine_->is_for_counting(question))
    return engine_->counted_chances(question);
  const auto& [sources, forest] = engine_->blend_for(question.mode);
  const Evidence evidence(sources, rows, question);
  if (method == RankingMethod::softmax_cp) return evidence.cp_chances();
  std::vector<double> values = evidence.priors();
  if (method == RankingMethod::hosvd) {
    for (Index y = 0; y < values.size(); ++y) values[y] = evidence.hosvd_value(y);
    return values;
  }

  const std::vector<Index> candidates = evidence.candidates();
  FeatureRows features;
  for (const Index y : candidates) {
    std::vector<float> own = evidence.describe(y).features;
    features.add(own, Evidence::prior_of(own));
  }
  const std::vector<double> chances = forest.chances(features);
  // The other answers follow in the order of their priors, which are below 1.
  if (!chances.empty()) scale(values, std::ranges::min(chances));
  for (Count k = 0; k < candidates.size(); ++k) values[candidates[k]] = chances[k];
  return values;
}

Ranking Predictor::predict(const Prediction& question, Count count) const {
  std::vector<double> chances = scores(question, RankingMethod::blend);
  if (question.leaves_out_known) {
    for (const Scored& known : known_answers(question)) chances[known.index] = -1;
  }
  BestOf best(count);
  for (Index y = 0; y < chances.size(); ++y) {
    if (chances[y] >= std::max(best.threshold(), 0.0) && is_allowed(question.allowed, y) &&
        !is_gone(question.mode, y))
      best.offer({y, chances[y]});
  }
  return std::move(best).ranking();
}

std::vector<Reason> Predictor::explain(const Prediction& question, Index answer) const {
  engine_->require_inside(question);
  const RowIndex& rows = engine_->rows;
  if (answer >= rows.shape()[question.mode])
    throw InvalidArgument("the answer is outside the training data");
  if (engine_->is_for_counting(question)) {
    const double own_rows = rows.totals(question.mode)[answer];
    std::vector<Reason> reasons{{Reason::Kind::popular, question.mode, own_rows}};
    std::vector weights{0.01};
    for (const Mode mode : other_modes(rows.order(), question.mode)) {
      const double together = rows.pairs(mode, question.mode)[question.given[mode]].at(answer);
      reasons.push_back({Reason::Kind::counted, mode, together});
      weights.push_back(
          together > 0 ? std::log1p(together / rows.unit() * (rows.total() / own_rows)) : 0);
    }
    return main_reasons(std::move(reasons), weights);
  }
  const auto& [sources, forest] = engine_->blend_for(question.mode);
  auto [features, reasons, carriers] = Evidence(sources, rows, question).describe(answer, true);
  return main_reasons(std::move(reasons),
                      forest.contributions(features, carriers, Evidence::prior_of));
}

Ranking Predictor::similar(Mode mode, Index label, Count count) const {
  require_mode(engine_->rows.shape(), mode);
  if (label >= engine_->rows.shape()[mode])
    throw InvalidArgument("the label is outside the training data");
  return engine_->learned->synonyms[mode].nearest(engine_->rows, label, count);
}

double Predictor::witnesses(Mode mode, Index label) const {
  return engine_->rows.witnesses(mode, label);
}

Predictor Predictor::after(const Revision& revision) const {
  auto revised = std::make_shared<Engine>(*engine_);
  revised->rows.apply(revision);
  Predictor next = *this;
  next.engine_ = std::move(revised);
  return next;
}

std::optional<double> Predictor::revised_rows(Mode mode, Index label) const {
  const auto& totals = engine_->rows.totals(mode);
  return totals.has_changed(label) ? std::optional(totals[label]) : std::nullopt;
}

}  // namespace cubesvd
