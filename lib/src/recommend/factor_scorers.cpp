#include <array>

#include "analysis/factor_rows.hpp"
#include "recommend/methods.hpp"
#include "recommend/product_search.hpp"

namespace cubesvd {
namespace {

class CellScorer final : public Scorer {
 public:
  explicit CellScorer(const Decomposition& model) : model_(model), search_(model.factor(kTag)) {}

  void score(const Query& query, TopTags& top) const override {
    if (!query.user || !query.item) return;
    const std::array<std::span<const double>, 3> rows{model_.factor(kUser).row(*query.user),
                                                      model_.factor(kItem).row(*query.item)};
    if (is_negligible(rows[kUser]) || is_negligible(rows[kItem])) return;
    search_.offer(model_.direction(kTag, rows),
                  model_.norm() * norm(rows[kUser]) * norm(rows[kItem]), top);
  }

 private:
  const Decomposition& model_;
  ProductSearch search_;
};

// The rank-k approximation of the tag x (user, item) unfolding is W Wᵀ times it, where W is the
// HO-SVD's tag factor. A post's column holds the tags that it has, so a new post has no scores.
class SvdScorer final : public Scorer {
 public:
  explicit SvdScorer(const Decomposition& model) : tags_(model.factor(kTag)), search_(tags_) {}

  void score(const Query& query, TopTags& top) const override {
    const std::vector<double> direction = sum_of_rows(tags_, query.given);
    if (!is_negligible(direction)) search_.offer(direction, norm(direction), top);
  }

 private:
  const Matrix& tags_;
  ProductSearch search_;
};

}  // namespace

ScorerPointer cell_scorer(const RecommenderState& state) {
  return std::make_unique<CellScorer>(*state.decomposition);
}
ScorerPointer svd_scorer(const RecommenderState& state) {
  return std::make_unique<SvdScorer>(*state.decomposition);
}

}  // namespace cubesvd
