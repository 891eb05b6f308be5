#include <cmath>
#include <numeric>

#include "cubesvd/base/checked.hpp"
#include "cubesvd/base/random.hpp"
#include "recommend/methods.hpp"
#include "recommend/product_search.hpp"

// Pairwise interaction tensor factorisation (Rendle and Schmidt-Thieme 2010). A tag's score is
// ⟨user, tᵁ⟩ + ⟨item, tᴵ⟩, and its row of "pitf_tags" is tᵁ followed by tᴵ.
namespace cubesvd {
namespace {

constexpr Index kDefaultPitfRank = 64;
const std::array<std::string, 3> kNames{"pitf_users", "pitf_items", "pitf_tags"};

std::span<const double> row_of(const DenseTensor& matrix, Index row) {
  return matrix.values().subspan(Count{row} * matrix.shape()[1], matrix.shape()[1]);
}

// Stochastic gradient descent on a softmax over a post's tag and a sample of negatives. With one
// negative sample that is the paper's BPR loss; with more, far fewer passes find the negatives that
// matter.
class Trainer {
 public:
  // The rows of `fixed`, if it has any, are kept as they are.
  Trainer(const Taggings& taggings, Index rank, const Parts& fixed, std::uint64_t seed)
      : taggings_(taggings),
        rank_(rank),
        random_(seed),
        context_(2 * Count{rank}),
        step_(context_.size()) {
    for (const Mode mode : {kUser, kItem, kTag}) {
      Matrix& rows = rows_[mode] =
          Matrix(taggings.shape()[mode], mode == kTag ? context_.size() : rank);
      for (double& value : rows.values()) value = kSpread * random_.centred();
      if (fixed.empty()) continue;
      const DenseTensor& known = matrix_part(fixed, kNames[mode]);
      std::ranges::copy(known.values(), rows.values().begin());
      first_free_[mode] = known.shape()[0];
    }
  }

  Parts run(const Context& context) && {
    const std::vector<Index> posts = posts_to_learn();
    const auto size = static_cast<double>(posts.size());
    const auto steps = static_cast<Count>(std::min(kPasses * size, std::max(kMostSteps, 5 * size)));
    for (Count step = 0; step < steps; ++step) {
      const double done = static_cast<double>(step) / static_cast<double>(steps);
      if (step % 4096 == 0) context.checkpoint("training pitf", done);
      learn(posts[random_.below(posts.size())], kRate * (1 - done));
    }
    Parts parts;
    for (const Mode mode : {kUser, kItem, kTag}) {
      const Matrix& rows = rows_[mode];
      parts[kNames[mode]] = DenseTensor({narrow<Index>(rows.rows()), narrow<Index>(rows.columns())},
                                        {rows.values().begin(), rows.values().end()});
    }
    return parts;
  }

 private:
  static constexpr double kPasses = 30;
  static constexpr double kMostSteps = 5e6;
  static constexpr double kSpread = 0.05;
  static constexpr double kRate = 0.1;
  static constexpr double kDecay = 0.01;
  static constexpr Count kNegativeSamples = 16;
  static constexpr double kPopularShare = 0.5;

  [[nodiscard]] std::vector<Index> posts_to_learn() const {
    std::vector<Index> posts;
    for (Index i = 0; const Post& post : taggings_.posts()) {
      if (post.user >= first_free_[kUser] || post.item >= first_free_[kItem] ||
          taggings_.post_tags().indices(i).back() >= first_free_[kTag]) {
        posts.push_back(i);
      }
      ++i;
    }
    return posts;
  }

  // The post's own tags first, and then negatives: some drawn evenly, some as often as they are
  // used.
  void draw_tags(std::span<const Index> own) {
    tags_.assign(own.begin(), own.end());
    for (Count i = 0; i < kNegativeSamples; ++i) {
      const Index tag = random_.uniform() < kPopularShare
                            ? taggings_.post_tags().indices()[random_.below(taggings_.size())]
                            : static_cast<Index>(random_.below(taggings_.shape()[kTag]));
      if (!std::ranges::binary_search(own, tag)) tags_.push_back(tag);
    }
  }

  // Sets `gradients_` to the gradient of the log-likelihood with respect to the scores of `tags_`.
  void find_gradients(Count own) {
    gradients_.resize(tags_.size());
    const double even = 1.0 / taggings_.shape()[kTag];
    for (Count i = 0; i < tags_.size(); ++i) {
      // Dividing by the chance to be drawn makes the sample stand for all tags.
      const double chance =
          even +
          kPopularShare *
              (taggings_.tag_counts()[tags_[i]] / static_cast<double>(taggings_.size()) - even);
      gradients_[i] =
          std::exp(std::clamp(dot(context_, rows_[kTag].row(tags_[i])), -100.0, 100.0)) / chance;
    }
    const double negatives =
        std::reduce(gradients_.begin() + static_cast<std::ptrdiff_t>(own), gradients_.end());
    double push = 0;
    for (double& weight : std::span(gradients_).first(own)) {
      const double share = 1 / (weight + negatives) / std::sqrt(static_cast<double>(own));
      push += share;
      weight = negatives * share;
    }
    scale(std::span(gradients_).subspan(own), -push);
  }

  void learn(Index post, double rate) {
    const auto [user, item, time] = taggings_.posts()[post];
    const auto own = taggings_.post_tags().indices(post);
    std::ranges::copy(rows_[kUser].row(user), context_.begin());
    std::ranges::copy(rows_[kItem].row(item), context_.begin() + rank_);
    draw_tags(own);
    find_gradients(own.size());
    std::ranges::fill(step_, 0.0);
    for (Count i = 0; i < tags_.size(); ++i) {
      if (i >= own.size() && gradients_[i] > -1e-3) continue;
      add_scaled(step_, gradients_[i], rows_[kTag].row(tags_[i]));
      move(kTag, tags_[i], rate, gradients_[i], context_, i < own.size() ? kDecay : 0);
    }
    move(kUser, user, rate, 1, std::span(step_).first(rank_), kDecay);
    move(kItem, item, rate, 1, std::span(step_).last(rank_), kDecay);
  }

  void move(Mode mode, Index index, double rate, double gradient, std::span<const double> direction,
            double decay) {
    if (index < first_free_[mode]) return;
    const auto row = rows_[mode].row(index);
    for (Count j = 0; j < row.size(); ++j)
      row[j] += rate * (gradient * direction[j] - decay * row[j]);
  }

  const Taggings& taggings_;
  Index rank_;
  Random random_;
  std::array<Matrix, 3> rows_;
  std::array<Index, 3> first_free_{};
  std::vector<double> context_;
  std::vector<double> step_;
  std::vector<Index> tags_;
  std::vector<double> gradients_;
};

class PitfScorer final : public Scorer {
 public:
  explicit PitfScorer(const RecommenderState& state)
      : users_(matrix_part(state.parts, kNames[kUser])),
        items_(matrix_part(state.parts, kNames[kItem])),
        tags_(matrix_part(state.parts, kNames[kTag])),
        search_({tags_.values().data(), tags_.shape()[0], tags_.shape()[1]}) {
    const Shape& shape = state.taggings->shape();
    const Index rank = users_.shape()[1];
    if (users_.shape()[0] != shape[kUser] || items_.shape() != Shape{shape[kItem], rank} ||
        tags_.shape() != Shape{shape[kTag], 2 * rank}) {
      throw InvalidArgument("the factors of pitf do not match the taggings");
    }
  }

  void score(const Query& query, TopTags& top) const override {
    std::vector direction(tags_.shape()[1], 0.0);
    if (query.user) std::ranges::copy(row_of(users_, *query.user), direction.begin());
    if (query.item) std::ranges::copy_backward(row_of(items_, *query.item), direction.end());
    search_.offer(direction, 1, top);
  }

 private:
  const DenseTensor& users_;
  const DenseTensor& items_;
  const DenseTensor& tags_;
  ProductSearch search_;
};

}  // namespace

Parts learn_pitf(const Taggings& taggings, const RecommenderOptions& options,
                 const Context& context) {
  const Index rank = options.ranks.empty() ? kDefaultPitfRank : std::ranges::max(options.ranks);
  if (rank == 0) throw InvalidArgument("a rank must be at least 1");
  const Shape& shape = taggings.shape();
  context.require_memory(
      2 * dense_bytes(Count{shape[kUser]} + shape[kItem] + 2 * Count{shape[kTag]}, rank), "pitf",
      "lower the rank");
  return Trainer(taggings, rank, {}, options.seed).run(context);
}

Parts extend_pitf(const Parts& parts, const Taggings& taggings, const Context& context) {
  return Trainer(taggings, matrix_part(parts, kNames[kUser]).shape()[1], parts, kDefaultSeed)
      .run(context);
}

ScorerPointer pitf_scorer(const RecommenderState& state) {
  return std::make_unique<PitfScorer>(state);
}

}  // namespace cubesvd
