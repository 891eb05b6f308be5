#include "rank/learning/factors.hpp"

#include "analysis/factor_rows.hpp"
#include "rank/baselines/product_search.hpp"
#include "rank/learning/softmax_cp.hpp"
#include "rank/methods.hpp"

// The baselines that score by the factors of one model.
namespace cubesvd {
namespace {

// Scores by the decomposition's value in the answer's cell. It knows nothing of a question that
// leaves a mode open.
class CellScorer final : public Scorer {
 public:
  CellScorer(const Decomposition& model, Mode mode)
      : model_(model), shape_(model.shape()), search_(model.factor(mode)) {}

  void score(const QueryContext& context, TopAnswers& top) const override {
    std::vector<std::span<const double>> rows(shape_.size());
    // No score can be larger than this product of norms, so rounding errors are relative to it.
    double rounding_scale = model_.norm();
    for (const Mode mode : context.other_modes) {
      const auto label = trained_label(context.query, mode, shape_);
      if (!label) return;
      rows[mode] = model_.factor(mode).row(*label);
      if (is_negligible(rows[mode])) return;
      rounding_scale *= norm(rows[mode]);
    }
    search_.offer(model_.direction(context.query.mode, rows), rounding_scale, top);
  }

 private:
  const Decomposition& model_;
  Shape shape_;
  ProductSearch search_;
};

// The rank-k approximation of the tag x post matrix is W Wᵀ times that matrix, where W is the
// HO-SVD's tag factor. A post's column holds the tags that it has, so a new post has no scores.
class SvdScorer final : public Scorer {
 public:
  explicit SvdScorer(const Decomposition& model) : tags_(model.factor(kTag)), search_(tags_) {}

  void score(const QueryContext& context, TopAnswers& top) const override {
    std::vector<Index> post_tags = context.present;
    std::erase_if(post_tags, [&](Index tag) { return tag >= tags_.rows(); });
    const std::vector<double> direction = sum_of_rows(tags_, post_tags);
    if (!is_negligible(direction)) search_.offer(direction, norm(direction), top);
  }

 private:
  const Matrix& tags_;
  ProductSearch search_;
};

class SoftmaxCpScorer final : public Scorer {
 public:
  explicit SoftmaxCpScorer(const RankingSetup& setup) : cp_(setup) {}

  void score(const QueryContext& context, TopAnswers& top) const override {
    const CpChances chances(cp_, context);
    for (Index label = 0; label < chances.of_label.size(); ++label)
      top.offer(label, chances.of_label[label]);
  }

 private:
  SoftmaxCp cp_;
};

}  // namespace

ScorerPointer cell_scorer(const RankingSetup& setup) {
  return std::make_unique<CellScorer>(decomposition_of(setup), setup.mode);
}

ScorerPointer svd_scorer(const RankingSetup& setup) {
  return std::make_unique<SvdScorer>(decomposition_of(setup));
}

ScorerPointer softmax_cp_scorer(const RankingSetup& setup) {
  return std::make_unique<SoftmaxCpScorer>(setup);
}

}  // namespace cubesvd
