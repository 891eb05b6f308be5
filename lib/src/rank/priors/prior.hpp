#pragma once

#include "rank/signals/signal.hpp"

namespace cubesvd {

struct Candidate {
  Index label = 0;
  /// Its place among all labels by the prior, from 1, if the prior tells that.
  float prior_rank = 0;
};

/// The candidates that the trees are to score.
using Shortlist = std::vector<Candidate>;

/// The names of the features that a Ranker takes from its prior.
inline constexpr const char* kPriorFeature = "prior";
inline constexpr const char* kPriorRankFeature = "prior_rank";

/// The first stage of a Ranker: a fixed formula for the rough chance that a label is the answer. It
/// picks the shortlist, and the trees start from it. So it is also the whole ranker when there are
/// too few rows to grow trees. Saved trees correct this very formula, so a changed prior needs a
/// new name.
class Prior {
 public:
  /// What answers a question.
  enum class Route { trees, counting, popularity };
  /// Gives the prior's chance for each slot of a pool.
  using ChancesOf = std::function<std::vector<float>(const Pool&)>;

  Prior() = default;
  Prior(const Prior&) = delete;
  Prior& operator=(const Prior&) = delete;
  virtual ~Prior() = default;

  /// The features that it supplies: kPriorFeature, and perhaps kPriorRankFeature.
  [[nodiscard]] virtual std::vector<std::string> outputs() const = 0;
  /// The features that its formula reads, and the formula, which takes them in that order.
  [[nodiscard]] virtual std::vector<std::string> inputs() const = 0;
  [[nodiscard]] virtual float chance(std::span<const float> inputs) const = 0;

  [[nodiscard]] virtual Route route(const QueryContext& context, bool has_trees) const = 0;
  /// The allowed labels that deserve the trees' time. None is known or chosen already.
  /// @param proposed what the signals have proposed. It may add to that.
  /// @param wanted how many the caller can use.
  [[nodiscard]] virtual Shortlist shortlist(const QueryContext& context, Pool& proposed,
                                            Count wanted, const ChancesOf& chances_of) const = 0;
  /// Offers the labels that are not `listed`, with scores below `ceiling`, if it can order them.
  virtual void offer_others(const QueryContext& /*context*/, const Shortlist& /*listed*/,
                            double /*ceiling*/, TopAnswers& /*top*/) const {}
};

/// The name of the prior that training uses for a task.
[[nodiscard]] inline const char* prior_for(Task task) {
  return task == Task::post_tags ? "post-shares" : "cp-and-shares";
}

[[nodiscard]] std::unique_ptr<const Prior> post_prior();
[[nodiscard]] std::unique_ptr<const Prior> column_prior(const RankingSetup& setup);

}  // namespace cubesvd
