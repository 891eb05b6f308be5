#include "rank/learning/softmax_cp.hpp"
#include "rank/priors/prior.hpp"
#include "tensor/shape.hpp"

// The prior for any column: a weighted mean of the softmax CP's chance, the answer's shares of the
// given labels' rows, and its share of all rows. It scores every label.
namespace cubesvd {
namespace {

constexpr double kCpWeight = 0.6;
constexpr double kSharesWeight = 0.38;
constexpr double kPopularityWeight = 0.02;

// The prior of every label. It is the formula of `ColumnPrior::chance`, computed mode by mode.
struct PriorOfAllLabels {
  PriorOfAllLabels(const QueryContext& context, const SoftmaxCp& cp)
      : chances(context.index.shape()[context.query.mode], 0.0) {
    for (const Mode mode : context.other_modes) {
      const SparseRow counts = context.answers_with(mode);
      const double sum = counts.sum();
      for (Count k = 0; k < counts.size(); ++k)
        chances[counts.indices[k]] += counts.values[k] / sum;
    }
    const auto& cp_chances = context.once<CpChances>(cp, context);
    const auto given_modes = static_cast<double>(context.other_modes.size());
    const PatchedArray<double>& totals = context.index.totals(context.query.mode);
    for (Index label = 0; label < chances.size(); ++label) {
      chances[label] = kCpWeight * cp_chances.of_label[label] +
                       kSharesWeight * chances[label] / given_modes +
                       kPopularityWeight * totals[label] / context.index.total();
    }
  }

  std::vector<double> chances;
};

class ColumnPrior final : public Prior {
 public:
  explicit ColumnPrior(const RankingSetup& setup)
      : cp_(setup), given_modes_(other_modes(setup.index.order(), setup.mode)) {}

  [[nodiscard]] std::vector<std::string> outputs() const override { return {kPriorFeature}; }
  [[nodiscard]] std::vector<std::string> inputs() const override {
    std::vector<std::string> names{"cp_chance", "answer_share"};
    for (const Mode mode : given_modes_) names.push_back(for_mode("share_of_label", mode));
    return names;
  }
  [[nodiscard]] float chance(std::span<const float> inputs) const override {
    constexpr double kLeastChance = 1e-7;
    constexpr double kGreatestChance = 0.99;
    double sum = kCpWeight * inputs[0] + kPopularityWeight * inputs[1];
    for (const float share : inputs.subspan(2))
      sum += kSharesWeight * share / static_cast<double>(given_modes_.size());
    return static_cast<float>(std::clamp(sum, kLeastChance, kGreatestChance));
  }

  // Without trees, this prior is worse than counting for a question that leaves a mode open.
  [[nodiscard]] Route route(const QueryContext& context, bool has_trees) const override {
    const bool is_of_use = context.cell || (has_trees && context.has_any_label());
    return is_of_use ? Route::trees : Route::counting;
  }

  [[nodiscard]] Shortlist shortlist(const QueryContext& context, Pool& proposed, Count /*wanted*/,
                                    const ChancesOf& /*chances_of*/) const override {
    constexpr Count kBestOfAll = 64;
    constexpr Count kNewToEachLabel = 32;
    const std::vector<double>& chances = context.once<PriorOfAllLabels>(context, cp_).chances;
    Allowed is_free = context.query.allowed;
    if (is_free.empty()) is_free.assign(chances.size(), true);
    for (const Index label : context.present) is_free[label] = false;

    Shortlist listed;
    const auto take = [&](Index label) {
      listed.push_back({label});
      is_free[label] = false;
    };
    for (const Scored& best : best_among(chances, is_free, kBestOfAll)) take(best.index);
    // The prior favours what a label goes with already, and often the answer is new to that label.
    for (const Mode mode : given_modes_) {
      Allowed is_new = is_free;
      for (const Index label : context.answers_with(mode).indices) is_new[label] = false;
      for (const Scored& best : best_among(chances, is_new, kNewToEachLabel)) take(best.index);
    }
    for (const Index label : proposed.labels()) {
      if (is_free[label]) take(label);
    }
    return listed;
  }

  void offer_others(const QueryContext& context, const Shortlist& listed, double ceiling,
                    TopAnswers& top) const override {
    if (ceiling < top.threshold()) return;
    const std::vector<double>& chances = context.once<PriorOfAllLabels>(context, cp_).chances;
    std::vector<bool> is_listed(chances.size(), false);
    for (const Candidate& candidate : listed) is_listed[candidate.label] = true;
    for (Index label = 0; label < chances.size(); ++label) {
      if (!is_listed[label]) top.offer(label, ceiling * chances[label]);
    }
  }

 private:
  static Ranking best_among(std::span<const double> chances, const Allowed& allowed, Count count) {
    BestOf best(count);
    for (Index label = 0; label < chances.size(); ++label) {
      if (chances[label] >= best.threshold() && allowed[label]) best.offer({label, chances[label]});
    }
    return std::move(best).ranking();
  }

  SoftmaxCp cp_;
  std::vector<Mode> given_modes_;
};

}  // namespace

std::unique_ptr<const Prior> column_prior(const RankingSetup& setup) {
  return std::make_unique<ColumnPrior>(setup);
}

}  // namespace cubesvd
