#pragma once

#include "rank/learning/forest.hpp"
#include "rank/priors/prior.hpp"

namespace cubesvd {

/// A place among a ranker's features that is always 0.
inline constexpr const char* kUnusedFeature = "unused";

/// The method `auto`, for one mode. The signals propose candidates, the prior picks a shortlist,
/// the signals give each candidate its features, and boosted trees turn those into a chance.
class Ranker final : public Scorer {
 public:
  static constexpr Count kLeastShortlist = 80;

  /// A layout without trees gives a ranker that goes by its prior, as training needs.
  /// @throws InvalidArgument if the layout names what this release or `setup` does not have.
  Ranker(const RankerLayout& layout, const RankingSetup& setup);

  /// The layout of a new ranker, without trees. It has every signal that serves the mode, and the
  /// features of all but the signals named in `without`.
  [[nodiscard]] static RankerLayout new_layout(const RankingSetup& setup,
                                               std::span<const std::string> without);

  [[nodiscard]] Shortlist shortlist(const QueryContext& context, Count wanted) const;
  /// The features of each candidate, in the order of the layout.
  [[nodiscard]] FeatureRows describe(const QueryContext& context, const Shortlist& listed) const;

  void score(const QueryContext& context, TopAnswers& top) const override;
  [[nodiscard]] std::vector<Reason> explain(const QueryContext& context,
                                            Index answer) const override;

 private:
  /// How to compute some named features for a pool.
  struct Plan {
    /// The values of the features for each slot, one slot after the other.
    [[nodiscard]] std::vector<float> compute(const QueryContext& context, const Pool& pool) const;

    std::vector<const FeatureSet*> sets;
    /// For each feature, its column among those of all `sets`. Nothing if no signal supplies it.
    std::vector<std::optional<Count>> columns;
    Count column_count = 0;
  };

  [[nodiscard]] Plan plan_for(std::span<const std::string> names) const;
  [[nodiscard]] std::optional<Count> position_of(const std::string& feature) const;
  /// Computes the prior from a candidate's other features, puts it among them, and returns it.
  float update_prior(std::span<float> features) const;

  std::vector<std::string> features_;
  std::unique_ptr<const Prior> prior_;
  std::vector<Signal> signals_;
  Forest forest_;
  Plan all_features_;
  Plan prior_inputs_;
  /// Positions in `features_`.
  std::vector<std::optional<Count>> prior_input_positions_;
  std::optional<Count> prior_position_;
  std::optional<Count> prior_rank_position_;
};

/// Fits all that the named signals need.
void learn_signals(std::span<const std::string> signals, const LearningSetup& setup,
                   Learned& learned);

}  // namespace cubesvd
