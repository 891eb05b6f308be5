#include "base/simd.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "rank/parts.hpp"
#include "rank/signals/signal.hpp"
#include "rank/synonyms.hpp"
#include "tensor/shape.hpp"

// Whether the answer is like answers that the question or its labels have already, and whether it
// goes with labels like the given ones. Labels are compared by the cosine of their vectors.
namespace cubesvd {
namespace {

// How near one label is to a group of others.
struct Nearness {
  float greatest_cosine = 0;
  /// The sum of the cosines to the fourth power, which the nearest labels dominate.
  float cosine_sum = 0;
  Count group_size = 0;
  /// The nearest of the group, if it is near enough to be named in a reason.
  std::optional<Index> example;

  void write_to(FeatureColumns columns, Count slot) const {
    const auto [greatest, sum, size] = columns.first<3>();
    greatest.set(slot, greatest_cosine);
    sum.set(slot, cosine_sum);
    size.set(slot, static_cast<double>(group_size));
  }
};

Nearness nearness_of(const DenseTensor& vectors, Index label, std::span<const Index> group) {
  constexpr Count kMostCompared = 48;
  constexpr float kLeastCosineOfExample = 0.5;
  Nearness nearness{.group_size = group.size()};
  // An even sample stands for a large group.
  const Count stride = group.size() / kMostCompared + 1;
  with_widest_simd([&] {
    for (Count i = 0; i < group.size(); i += stride) {
      const Index other = group[i];
      if (other == label || !has_row(vectors, std::max(label, other))) continue;
      const auto cosine =
          static_cast<float>(short_dot(row_of(vectors, label), row_of(vectors, other)));
      if (cosine <= 0) continue;
      nearness.cosine_sum += static_cast<float>(stride) * cosine * cosine * cosine * cosine;
      if (cosine <= nearness.greatest_cosine) continue;
      nearness.greatest_cosine = cosine;
      if (cosine >= kLeastCosineOfExample) nearness.example = other;
    }
  });
  return nearness;
}

// The answers that go most often with one given label.
struct FrequentAnswers {
  FrequentAnswers(const SparseRow& counts, const DenseTensor& vectors)
      : centroid(vectors.shape()[1], 0.0) {
    constexpr Count kLeading = 24;
    constexpr Count kInCentroid = 96;
    for (const auto [place, count] : top_scores(counts.values, kInCentroid)) {
      const Index answer = counts.indices[place];
      if (leading.size() < kLeading) leading.push_back(answer);
      if (has_row(vectors, answer)) add_scaled(centroid, count, row_of(vectors, answer));
    }
    if (const double length = norm(centroid); length > 0) scale(centroid, 1 / length);
  }

  std::vector<Index> leading;
  /// The mean of their vectors, weighted by their counts, at length 1.
  std::vector<double> centroid;
};

class Neighbours {
 public:
  explicit Neighbours(const RankingSetup& setup) : answer_mode_(setup.mode) {
    for (Mode mode = 0; mode < setup.index.order(); ++mode)
      vectors_.push_back(&label_vectors_of(setup.learned.parts, mode));
  }

  void fill_near_known(const QueryContext& context, const Pool& pool,
                       FeatureColumns columns) const {
    for (Count slot = 0; slot < pool.size(); ++slot)
      nearness_of(answer_vectors(), pool.label(slot), context.known).write_to(columns, slot);
  }

  // The first three columns are a Nearness, and the last is the cosine with the centroid.
  void fill_near_answers(Mode mode, const QueryContext& context, const Pool& pool,
                         FeatureColumns columns) const {
    const FrequentAnswers frequent(context.answers_with(mode), answer_vectors());
    for (Count slot = 0; slot < pool.size(); ++slot) {
      const Index answer = pool.label(slot);
      nearness_of(answer_vectors(), answer, frequent.leading).write_to(columns, slot);
      if (has_row(answer_vectors(), answer))
        columns[3].set(slot, dot(row_of(answer_vectors(), answer), frequent.centroid));
    }
  }

  void fill_near_labels(Mode mode, const QueryContext& context, const Pool& pool,
                        FeatureColumns columns) const {
    for (Count slot = 0; slot < pool.size(); ++slot)
      nearness_to_substitutes(context, mode, pool.label(slot)).write_to(columns, slot);
  }

  [[nodiscard]] std::vector<Explanation> explain(const QueryContext& context, Index answer,
                                                 const FeatureLookup& /*value_of*/) const {
    constexpr std::string_view kLikeAnswer = "it is like {example}, which goes with {label}";
    constexpr std::string_view kLikeLabel = "it goes with {example}, which is like {label}";
    std::vector<Explanation> all;
    if (const auto known = nearness_of(answer_vectors(), answer, context.known).example)
      all.push_back({{kLikeAnswer, answer_mode_, 0, known, answer_mode_},
                     {"known_max_cosine", "known_cosine_sum"}});
    for (const Mode mode : context.other_modes) {
      const FrequentAnswers frequent(context.answers_with(mode), answer_vectors());
      if (const auto other = nearness_of(answer_vectors(), answer, frequent.leading).example)
        all.push_back(
            {{kLikeAnswer, mode, 0, other, answer_mode_},
             for_mode({"centroid_cosine", "answer_max_cosine", "answer_cosine_sum"}, mode)});
      if (const auto label = nearness_to_substitutes(context, mode, answer).example)
        all.push_back({{kLikeLabel, mode, 0, label, mode},
                       for_mode({"label_max_cosine", "label_cosine_sum", "label_count"}, mode)});
    }
    return all;
  }

 private:
  [[nodiscard]] const DenseTensor& answer_vectors() const { return *vectors_[answer_mode_]; }

  // How near the given label of `mode` is to the labels that have this answer in its place: with
  // the question's other labels if all are given, and else in any row.
  [[nodiscard]] Nearness nearness_to_substitutes(const QueryContext& context, Mode mode,
                                                 Index answer) const {
    const std::optional<Index> label = context.query.labels[mode];
    if (!label || context.index.entries(mode)[*label] == 0) return {};
    if (!context.cell)
      return nearness_of(*vectors_[mode], *label,
                         context.index.pairs(answer_mode_, mode)[answer].indices);
    std::array<Index, kMaxOrder> cell{};
    std::ranges::copy(*context.cell, cell.begin());
    cell[answer_mode_] = answer;
    const auto substitutes = context.index.fiber(mode, std::span(cell).first(vectors_.size()));
    return nearness_of(*vectors_[mode], *label, substitutes);
  }

  Mode answer_mode_;
  std::vector<const DenseTensor*> vectors_;
};

Signal make_neighbours(const RankingSetup& setup) {
  const Neighbours neighbours(setup);
  Signal signal{.features = {{{"known_max_cosine", "known_cosine_sum", "known_count"},
                              std::bind_front(&Neighbours::fill_near_known, neighbours)}},
                .explain = std::bind_front(&Neighbours::explain, neighbours)};
  for (const Mode mode : other_modes(setup.index.order(), setup.mode)) {
    signal.features.push_back(
        {for_mode({"answer_max_cosine", "answer_cosine_sum", "answer_count", "centroid_cosine"},
                  mode),
         std::bind_front(&Neighbours::fill_near_answers, neighbours, mode)});
    signal.features.push_back(
        {for_mode({"label_max_cosine", "label_cosine_sum", "label_count"}, mode),
         std::bind_front(&Neighbours::fill_near_labels, neighbours, mode)});
  }
  return signal;
}

}  // namespace

SignalRow neighbours_signal() {
  return {"neighbours", make_neighbours, Task::column, learn_label_vectors};
}

}  // namespace cubesvd
