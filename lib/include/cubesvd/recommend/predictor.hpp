#pragma once

#include "cubesvd/analysis/usage.hpp"
#include "cubesvd/recommend/recommender.hpp"

// Ranks one mode of a table given labels of the others, and finds similar labels.
namespace cubesvd {

/// What the modes of a table hold, as far as it matters for learning.
struct TableRoles {
  std::optional<Mode> users;
  /// Rows that differ only in this mode come together, like the tags of a post.
  std::optional<Mode> listed;
  /// For modes a and b that name the same things, `same_labels[{a, b}]` gives the index in b of
  /// each label of a.
  std::map<std::pair<Mode, Mode>, std::vector<std::optional<Index>>> same_labels;
};

/// All that a predictor is made from.
struct PredictorState {
  /// Each value is a number of rows, and is above 0.
  std::shared_ptr<const SparseTensor> rows;
  TableRoles roles;
  /// The HO-SVD of the rows. Only the modes that were trained for use it.
  std::shared_ptr<const Decomposition> decomposition;
  Parts parts;
};

struct Prediction {
  /// The mode to rank.
  Mode mode = 0;
  /// For each mode, a label, or nothing to leave it open. That for `mode` is not read.
  std::vector<std::optional<Index>> given;
  Allowed allowed;
  /// If false, the answers that the data holds are ranked like any others.
  bool leaves_out_known = true;
};

/// The default, the baselines, and the two tensor models that the default blends.
enum class RankingMethod { blend, popular, mix, count, hosvd, softmax_cp };

inline constexpr std::array<std::string_view, 6> kRankingMethodNames{
    "auto", "popular", "mix", "count", "hosvd", "softmax-cp"};

/// It is immutable, so any number of threads may ask it at once. Each function throws
/// InvalidArgument if a mode or an index is outside the rows.
class Predictor {
 public:
  /// Vectors for similarity that the parts lack are computed, from those in `earlier` if it has
  /// any.
  /// @throws InvalidArgument if the parts do not suit the rows.
  explicit Predictor(PredictorState state, const Context& context = {}, const Parts& earlier = {});

  [[nodiscard]] const PredictorState& state() const;
  /// Any other mode is ranked by counting.
  [[nodiscard]] bool is_trained_for(Mode mode) const;

  /// The answers that the data holds, with their values, largest first. There are none if a mode is
  /// left open.
  [[nodiscard]] Ranking known_answers(const Prediction& question) const;
  /// The likeliest of the others, each with its chance.
  [[nodiscard]] Ranking predict(const Prediction& question, Count count) const;
  [[nodiscard]] std::vector<Reason> explain(const Prediction& question, Index answer) const;
  /// A number for each label, of which only the order has a meaning. `count` is `mix`,
  /// for a question that gives only the label to count with.
  /// @throws InvalidArgument if the method needs training that this mode has not had.
  [[nodiscard]] std::vector<double> scores(const Prediction& question, RankingMethod method) const;

  /// The labels that are used most like `label`, with scores of at most 1.
  [[nodiscard]] Ranking similar(Mode mode, Index label, Count count) const;

  /// As in Usage.
  [[nodiscard]] double witnesses(Mode mode, Index label) const;

  /// For rows that are taggings: the predictor that a LiveModel answers with after a write. It
  /// shares this one's state, and `state()` stays as it is.
  [[nodiscard]] Predictor after(const Revision& revision) const;
  /// The rows of a label, if a revision has touched it.
  [[nodiscard]] std::optional<double> revised_rows(Mode mode, Index label) const;
  [[nodiscard]] bool is_gone(Mode mode, Index label) const {
    return revised_rows(mode, label) == 0;
  }

  struct Engine;

 private:
  std::shared_ptr<const Engine> engine_;
};

/// Learns to rank each of `predicted`, on rows that it holds out.
/// @param state with the rows, the roles and the HO-SVD.
/// @throws LimitExceeded if the job is over the memory budget.
[[nodiscard]] Predictor train_predictor(PredictorState state, std::span<const Mode> predicted,
                                        std::uint64_t seed = kDefaultSeed,
                                        const Context& context = {});

/// The predictor for more rows and labels. It counts the rows, and fits the new labels' factors.
/// @param state as for training, with the old rows among its own.
[[nodiscard]] Predictor extend(const Predictor& predictor, PredictorState state,
                               const Context& context = {});

/// Which entries to hold out: about `share` of them, and those that come together all or none.
[[nodiscard]] std::vector<bool> hold_out_rows(const SparseTensor& rows, std::optional<Mode> listed,
                                              double share, std::uint64_t seed);

}  // namespace cubesvd
