#include <cmath>

#include "cubesvd/base/checked.hpp"
#include "cubesvd/base/random.hpp"
#include "recommend/learning/softmax.hpp"
#include "recommend/methods.hpp"
#include "recommend/product_search.hpp"

// Pairwise interaction tensor factorisation (Rendle and Schmidt-Thieme 2010). A tag's score is
// ⟨user, tᵁ⟩ + ⟨item, tᴵ⟩, and its row of "pitf_tags" is tᵁ followed by tᴵ.
namespace cubesvd {
namespace {

constexpr Index kDefaultPitfRank = 64;
void concatenate(std::span<const std::span<const double>> rows, std::span<double> context) {
  std::ranges::copy(rows[1], std::ranges::copy(rows[0], context.begin()).out);
}

void take_half(std::span<const std::span<const double>> /*rows*/, Count which,
               std::span<const double> of_context, std::span<double> of_row) {
  std::ranges::copy(of_context.subspan(which * of_row.size(), of_row.size()), of_row.begin());
}

// The loss is a softmax over all tags. The paper's BPR is that with one negative sample, and needs
// far more passes. The rows of `known`, if it has any, are kept as they are.
Parts train_pitf(const Taggings& taggings, Index rank, const Parts& known, std::uint64_t seed,
                 const Context& context) {
  constexpr double kSpread = 0.05;
  Random random(seed);
  std::vector<Matrix> tables;
  Shape fixed(3, 0);
  for (const Mode mode : {kUser, kItem, kTag}) {
    tables.push_back(
        random_rows(taggings.shape()[mode], mode == kTag ? 2 * rank : rank, kSpread, random));
    if (known.empty()) continue;
    const DenseTensor& rows = matrix_part(known, kPitfTables[mode]);
    std::ranges::copy(rows.values(), tables[mode].values().begin());
    fixed[mode] = rows.shape()[0];
  }
  // A post with many tags counts for more than one with few, but not in proportion.
  Entries entries = taggings.tensor().entries();
  const auto starts = taggings.post_tags().offsets();
  for (Count post = 0; post + 1 < starts.size(); ++post) {
    const auto own =
        std::span(entries.values).subspan(starts[post], starts[post + 1] - starts[post]);
    std::ranges::fill(own, 1 / std::sqrt(static_cast<double>(own.size())));
  }
  train_softmax(
      {taggings.shape(), std::move(entries), context}, kTag, {concatenate, take_half}, tables,
      fixed, {.passes = 20, .most_scores = 2e9, .rate = 0.1, .square_penalty = 0.02, .seed = seed},
      context);
  Parts parts;
  for (const Mode mode : {kUser, kItem, kTag})
    parts[std::string(kPitfTables[mode])] = to_part(tables[mode]);
  return parts;
}

class PitfScorer final : public Scorer {
 public:
  explicit PitfScorer(const RecommenderState& state)
      : users_(matrix_part(state.parts, kPitfTables[kUser])),
        items_(matrix_part(state.parts, kPitfTables[kItem])),
        tags_(matrix_part(state.parts, kPitfTables[kTag])),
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
      3 * dense_bytes(Count{shape[kUser]} + shape[kItem] + 2 * Count{shape[kTag]}, rank), "pitf",
      "lower the rank");
  return train_pitf(taggings, rank, {}, options.seed, context);
}

Parts extend_pitf(const Parts& parts, const Taggings& taggings, const Context& context) {
  return train_pitf(taggings, matrix_part(parts, kPitfTables[kUser]).shape()[1], parts,
                    kDefaultSeed, context);
}

ScorerPointer pitf_scorer(const RecommenderState& state) {
  return std::make_unique<PitfScorer>(state);
}

}  // namespace cubesvd
