#include <cmath>

#include "rank/baselines/product_search.hpp"
#include "rank/learning/softmax.hpp"
#include "rank/methods.hpp"
#include "rank/parts.hpp"

// Pairwise interaction tensor factorisation (Rendle and Schmidt-Thieme 2010). A tag has a vector tᵁ
// for users and a vector tᴵ for items, and its score is ⟨user, tᵁ⟩ + ⟨item, tᴵ⟩. Its row of
// "pitf_tags" is tᵁ followed by tᴵ.
namespace cubesvd {
namespace {

constexpr std::array<const char*, 3> kPitfParts{"pitf_users", "pitf_items", "pitf_tags"};

// The query vector is the user's row followed by the item's.
void concatenate_rows(LabelRows rows, std::span<double> query) {
  std::ranges::copy(rows[0], query.begin());
  std::ranges::copy(rows[1], query.subspan(rows[0].size()).begin());
}

void take_own_half(LabelRows /*rows*/, Count which, std::span<const double> query_gradient,
                   std::span<double> row_gradient) {
  std::ranges::copy(query_gradient.subspan(which * row_gradient.size(), row_gradient.size()),
                    row_gradient.begin());
}

// A post with many tags counts for more than one with few, but not in proportion.
SparseTensor weighted_taggings(const TableIndex& index, const Context& context) {
  const PostIndex& posts = index.posts();
  Entries entries = index.rows().cells->entries();
  for (Index post = 0; post < posts.size(); ++post) {
    const auto own =
        std::span(entries.values).subspan(posts.first_entry(post), posts.tags(post).size());
    std::ranges::fill(own, 1 / std::sqrt(static_cast<double>(own.size())));
  }
  return {index.shape(), std::move(entries), context};
}

Index pitf_rank(const LearningSetup& setup) {
  constexpr Index kDefaultRank = 64;
  if (!setup.earlier.empty()) return matrix_part(setup.earlier, kPitfParts[kUser]).shape()[1];
  return setup.ranks.empty() ? kDefaultRank : std::ranges::max(setup.ranks);
}

class PitfScorer final : public Scorer {
 public:
  PitfScorer(const Parts& parts, Shape shape)
      : shape_(std::move(shape)),
        users_(matrix_part(parts, kPitfParts[kUser])),
        items_(matrix_part(parts, kPitfParts[kItem])),
        tags_(matrix_part(parts, kPitfParts[kTag])),
        search_({tags_.values().data(), tags_.shape()[0], tags_.shape()[1]}) {
    const Index rank = users_.shape()[1];
    if (users_.shape()[0] != shape_[kUser] || items_.shape() != Shape{shape_[kItem], rank} ||
        tags_.shape() != Shape{shape_[kTag], 2 * rank}) {
      throw InvalidArgument("the factors of pitf do not match the taggings");
    }
  }

  void score(const QueryContext& context, TopAnswers& top) const override {
    std::vector query(tags_.shape()[1], 0.0);
    if (const auto user = trained_label(context.query, kUser, shape_))
      std::ranges::copy(row_of(users_, *user), query.begin());
    if (const auto item = trained_label(context.query, kItem, shape_))
      std::ranges::copy_backward(row_of(items_, *item), query.end());
    search_.offer(query, 1, top);
  }

 private:
  Shape shape_;
  const DenseTensor& users_;
  const DenseTensor& items_;
  const DenseTensor& tags_;
  ProductSearch search_;
};

}  // namespace

// The loss is a softmax over all tags. The paper's BPR is that with one negative sample, and needs
// far more passes. When labels are folded in, the earlier rows are kept as they are.
void learn_pitf(const LearningSetup& setup, Learned& learned) {
  constexpr double kInitialSpread = 0.05;
  const Index rank = pitf_rank(setup);
  if (rank == 0) throw InvalidArgument("a rank must be at least 1");
  const Shape& shape = setup.index.shape();
  setup.context.require_memory(
      3 * dense_bytes(Count{shape[kUser]} + shape[kItem] + 2 * Count{shape[kTag]}, rank), "pitf",
      "lower the rank");

  Random random(setup.seed);
  std::vector<Matrix> embeddings;
  Shape fixed_rows(3, 0);
  for (const Mode mode : {kUser, kItem, kTag}) {
    embeddings.push_back(
        random_rows(shape[mode], mode == kTag ? 2 * rank : rank, kInitialSpread, random));
    if (setup.earlier.empty()) continue;
    const DenseTensor& earlier = part_to_grow(setup.earlier, kPitfParts[mode], embeddings[mode]);
    std::ranges::copy(earlier.values(), embeddings[mode].values().begin());
    fixed_rows[mode] = earlier.shape()[0];
  }
  train_softmax(
      weighted_taggings(setup.index, setup.context), kTag, {concatenate_rows, take_own_half},
      embeddings, fixed_rows,
      {.passes = 20, .most_scores = 2e9, .rate = 0.1, .square_penalty = 0.02, .seed = setup.seed},
      setup.context);
  for (const Mode mode : {kUser, kItem, kTag})
    learned.parts[kPitfParts[mode]] = to_part(embeddings[mode], mode);
}

ScorerPointer pitf_scorer(const RankingSetup& setup) {
  return std::make_unique<PitfScorer>(setup.learned.parts, setup.index.shape());
}

}  // namespace cubesvd
