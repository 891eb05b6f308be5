#include "recommend/blend/evidence.hpp"

#include <fmt/format.h>

#include <cmath>

#include "analysis/best_of.hpp"
#include "base/simd.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "decomp/forms/factors.hpp"
#include "recommend/parts.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

// The features of an answer, and after them those for each other mode. A group of three that starts
// with "near" tells of some labels: their greatest cosine with one label, a sum that the nearest
// dominate, and their number.
namespace answer_feature {
enum : Count {
  prior,
  cp,
  cp_of_best,
  hosvd,
  hosvd_of_fiber,
  share,
  near_known,
  count = near_known + 3
};
}
namespace mode_feature {
enum : Count {
  rows,
  share_of_label,
  share_of_answer,
  lift,
  to_centre,
  near_company,
  near_label = near_company + 3,
  mirrored = near_label + 3,
  mirrored_pairs,
  is_same,
  label_rows,
  label_answers,
  answer_labels,
  count
};
}

constexpr double kCpWeight = 0.6;
constexpr double kMixWeight = 0.38;
constexpr double kPopularWeight = 0.02;

// Writes a group of three features, and returns the nearest of `others` if it is near.
std::optional<Index> compare(const DenseTensor& vectors, Index label, std::span<const Index> others,
                             std::span<float> features) {
  constexpr Count kMostCompared = 48;
  constexpr float kNear = 0.5;
  std::optional<Index> nearest;
  const Count stride = others.size() / kMostCompared + 1;
  with_widest_simd([&] {
    for (Count i = 0; i < others.size(); i += stride) {
      if (others[i] == label || !has_row(vectors, std::max(label, others[i]))) continue;
      const auto cosine =
          static_cast<float>(short_dot(row_of(vectors, label), row_of(vectors, others[i])));
      if (cosine <= 0) continue;
      features[1] += static_cast<float>(stride) * cosine * cosine * cosine * cosine;
      if (cosine > features[0]) std::tie(features[0], nearest) = std::pair(cosine, others[i]);
    }
  });
  features[2] = static_cast<float>(others.size());
  return features[0] >= kNear ? nearest : std::nullopt;
}

}  // namespace

std::string vectors_name(Mode mode) { return fmt::format("similarity{}", mode); }

EvidenceSources::EvidenceSources(const PredictorState& whole, Mode answer)
    : state(whole), cp(state.parts, state.rows->shape(), answer) {
  if (!state.decomposition || state.decomposition->shape() != state.rows->shape())
    throw InvalidArgument("prediction needs a decomposition of the rows' shape");
  for (Mode mode = 0; mode < state.rows->order(); ++mode) {
    vectors.push_back(&matrix_part(state.parts, vectors_name(mode)));
    factor_sums.push_back(column_sums(state.decomposition->factor(mode)));
  }
}

std::vector<double> mixed_shares(const RowIndex& rows, const Prediction& question) {
  std::vector shares(rows.shape()[question.mode], 0.0);
  for (const Mode mode : other_modes(rows.order(), question.mode)) {
    const SparseRow counts = rows.pairs(mode, question.mode)[question.given[mode]];
    const double sum = counts.sum();
    for (Count k = 0; k < counts.size(); ++k) shares[counts.indices[k]] += counts.values[k] / sum;
  }
  return shares;
}

std::optional<Shape> cell_of(const Prediction& question) {
  Shape cell;
  for (const std::optional<Index> label : question.given) {
    if (cell.size() != question.mode && !label) return std::nullopt;
    cell.push_back(cell.size() == question.mode ? 0 : label.value_or(0));
  }
  return cell;
}

Evidence::Evidence(const EvidenceSources& sources, const RowIndex& rows, const Prediction& question)
    : sources_(sources),
      rows_(rows),
      question_(question),
      cell_(cell_of(question)),
      companies_(rows.order()),
      cp_(sources.cp.chances(question)),
      priors_(mixed_shares(rows, question)),
      best_cp_(std::ranges::max(cp_)) {
  constexpr Count kLeadingAnswers = 24;
  cp_.resize(priors_.size());
  const Mode answer = question.mode;
  if (cell_) known_ = rows.fiber(answer, *cell_);
  for (Index y = 0; y < priors_.size(); ++y)
    priors_[y] = kCpWeight * cp_[y] +
                 kMixWeight * priors_[y] / static_cast<double>(rows.order() - 1) +
                 kPopularWeight * rows.totals(answer)[y] / rows.total();

  const Decomposition& hosvd = *sources.state.decomposition;
  std::vector<std::span<const double>> factor_rows(sources.factor_sums.begin(),
                                                   sources.factor_sums.end());
  for (const Mode mode : other_modes(rows.order(), answer)) {
    if (const auto label = question.given[mode]; label && *label < hosvd.factor(mode).rows())
      factor_rows[mode] = hosvd.factor(mode).row(*label);
    auto& [counts, leading, centre] = companies_[mode];
    counts = rows.pairs(mode, answer)[question.given[mode]];
    centre.resize(sources.vectors[answer]->shape()[1]);
    for (const auto [place, count] : top_scores(counts.values, 4 * kLeadingAnswers)) {
      if (leading.size() < kLeadingAnswers) leading.push_back(counts.indices[place]);
      if (has_row(*sources.vectors[answer], counts.indices[place]))
        add_scaled(centre, count, row_of(*sources.vectors[answer], counts.indices[place]));
    }
    if (const double length = norm(centre); length > 0) scale(centre, 1 / length);
  }
  direction_ = hosvd.direction(answer, factor_rows);
}

Count Evidence::width(Mode order) {
  return answer_feature::count + (order - 1) * mode_feature::count;
}

float Evidence::prior_of(std::span<float> features) {
  const Count given = (features.size() - answer_feature::count) / mode_feature::count;
  double prior =
      kCpWeight * features[answer_feature::cp] + kPopularWeight * features[answer_feature::share];
  for (Count k = 0; k < given; ++k)
    prior +=
        kMixWeight *
        features[answer_feature::count + k * mode_feature::count + mode_feature::share_of_label] /
        static_cast<double>(given);
  return features[answer_feature::prior] = static_cast<float>(std::clamp(prior, 1e-7, 0.99));
}

double Evidence::hosvd_value(Index answer) const {
  const Matrix& factor = sources_.state.decomposition->factor(question_.mode);
  return answer < factor.rows() ? dot(factor.row(answer), direction_) : 0;
}

std::vector<Index> Evidence::candidates() const {
  constexpr Count kByPrior = 64;
  constexpr Count kByEachLabel = 32;
  Allowed open = question_.allowed.empty() ? Allowed(priors_.size(), true) : question_.allowed;
  for (const Index y : known_) open[y] = false;
  std::vector<Index> chosen;
  const auto choose = [&](Count count, const Allowed& among) {
    BestOf best(count);
    for (Index y = 0; y < priors_.size(); ++y) {
      if (priors_[y] >= best.threshold() && among[y]) best.offer({y, priors_[y]});
    }
    for (const Scored& candidate : std::move(best).ranking()) {
      chosen.push_back(candidate.index);
      open[candidate.index] = false;
    }
  };
  choose(kByPrior, open);
  // The prior favours what a label goes with already, and often the answer is new to it.
  for (const Mode mode : other_modes(companies_.size(), question_.mode)) {
    Allowed unseen = open;
    for (const Index y : companies_[mode].counts.indices) unseen[y] = false;
    choose(kByEachLabel, unseen);
  }
  return chosen;
}

bool Evidence::add_mirror(Mode mode, Index label, Index y, std::span<float> features) const {
  const Mode answer = question_.mode;
  const auto& same = sources_.state.roles.same_labels;
  if (!same.contains({mode, answer})) return false;
  const auto label_as_answer = same.at({mode, answer})[label];
  const auto answer_as_label = same.at({answer, mode})[y];
  features[mode_feature::is_same] = label_as_answer == y ? 1 : 0;
  if (!label_as_answer || !answer_as_label) return false;
  const double pairs = rows_.pairs(mode, answer)[answer_as_label].at(*label_as_answer);
  features[mode_feature::mirrored_pairs] = static_cast<float>(std::min(pairs, 1e30));
  if (cell_) {
    Shape cell = *cell_;
    cell[mode] = *answer_as_label;
    features[mode_feature::mirrored] =
        std::ranges::binary_search(rows_.fiber(answer, cell), *label_as_answer) ? 1 : 0;
  }
  return true;
}

Evidence::Description Evidence::describe(Index y, bool with_reasons) const {
  using Kind = Reason::Kind;
  const RowIndex& rows = rows_;
  const Mode answer = question_.mode;
  const DenseTensor& answer_vectors = *sources_.vectors[answer];
  Description result{std::vector(width(rows.order()), 0.0F)};
  std::span<float> features = result.features;
  const auto set = [&](Count feature, double value) {
    features[feature] = static_cast<float>(std::clamp(value, -1e30, 1e30));
  };
  const auto offer = [&](const Reason& reason, Count first, Count count) {
    const bool needs_example = reason.kind == Kind::like_label || reason.kind == Kind::like_answer;
    if (!with_reasons || (needs_example && !reason.example)) return;
    result.reasons.push_back(reason);
    auto& carriers = result.carriers.emplace_back(count);
    std::iota(carriers.begin(), carriers.end(), features.data() - result.features.data() + first);
  };

  const double own_rows = rows.totals(answer)[y];
  set(answer_feature::cp, cp_[y]);
  set(answer_feature::cp_of_best, cp_[y] / best_cp_);
  set(answer_feature::hosvd, hosvd_value(y));
  set(answer_feature::hosvd_of_fiber, hosvd_value(y) / (norm(direction_) + 1e-9));
  offer({Kind::pattern}, answer_feature::cp, 4);
  set(answer_feature::share, own_rows / rows.total());
  offer({Kind::popular, answer, own_rows}, answer_feature::share, 1);
  offer({Kind::like_answer, answer, 0,
         compare(answer_vectors, y, known_, features.subspan(answer_feature::near_known))},
        answer_feature::near_known, 2);

  features = features.subspan(answer_feature::count);
  for (const Mode mode : other_modes(rows.order(), answer)) {
    const auto& [counts, leading, centre] = companies_[mode];
    const SparseRow own_labels =
        rows.pairs(question_.mode, mode)[y];  // NOLINT(readability-suspicious-call-argument)
    set(mode_feature::answer_labels, static_cast<double>(own_labels.size()));
    if (const auto label = question_.given[mode]; label && counts.size() > 0) {
      const double label_rows = rows.totals(mode)[*label];
      const double together = counts.at(y);
      set(mode_feature::label_rows, label_rows);
      set(mode_feature::label_answers, static_cast<double>(counts.size()));
      set(mode_feature::rows, together);
      set(mode_feature::share_of_label, together / label_rows);
      set(mode_feature::share_of_answer, together / (own_rows + 1));
      set(mode_feature::lift, together / (1 + label_rows * own_rows / rows.total()));
      offer({Kind::counted, mode, together}, mode_feature::rows, 4);
      if (has_row(answer_vectors, y))
        set(mode_feature::to_centre, dot(row_of(answer_vectors, y), centre));
      offer({Kind::like_answer, mode, 0,
             compare(answer_vectors, y, leading, features.subspan(mode_feature::near_company))},
            mode_feature::to_centre, 3);

      // The labels that could stand in this one's place, for the same answer.
      Shape cell = cell_.value_or(Shape(rows.order()));
      cell[answer] = y;
      offer({Kind::like_label, mode, 0,
             compare(*sources_.vectors[mode], *label,
                     cell_ ? rows.fiber(mode, cell) : own_labels.indices,
                     features.subspan(mode_feature::near_label))},
            mode_feature::near_label, 3);

      if (add_mirror(mode, *label, y, features))
        offer({Kind::mirrored, mode}, mode_feature::mirrored, 2);
    }
    features = features.subspan(mode_feature::count);
  }
  prior_of(result.features);
  return result;
}

}  // namespace cubesvd
