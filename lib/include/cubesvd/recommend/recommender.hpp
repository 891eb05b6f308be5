#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cubesvd/analysis/ranking.hpp"
#include "cubesvd/base/options.hpp"
#include "cubesvd/base/report.hpp"
#include "cubesvd/decomp/decomposition.hpp"
#include "cubesvd/recommend/reason.hpp"
#include "cubesvd/recommend/revision.hpp"
#include "cubesvd/recommend/taggings.hpp"

namespace cubesvd {

/// A post that wants tags. A user or an item that training has not seen is left empty.
struct Query {
  std::optional<Index> user;
  std::optional<Index> item;
  /// The tags that it has already.
  std::vector<Index> given;
  Allowed allowed;
};

/// Learned arrays, by name.
using Parts = std::map<std::string, DenseTensor>;

/// All that a recommender is made from, and all that a model file must keep of it.
struct RecommenderState {
  std::string method;
  std::shared_ptr<const Taggings> taggings;
  /// Null unless the method is one that scores by a decomposition.
  std::shared_ptr<const Decomposition> decomposition;
  Parts parts;
};

class LiveTaggings;
class Scorer;

/// Suggests tags. It is immutable, so any number of threads may ask it at once.
class Recommender {
 public:
  /// @throws InvalidArgument if the method is unknown, or the state is not one of that method.
  explicit Recommender(RecommenderState state, const Context& context = {});

  [[nodiscard]] const RecommenderState& state() const { return *state_; }
  [[nodiscard]] const Taggings& taggings() const { return *state_->taggings; }

  /// The best `count` tags, less those given: in the query, or in training by this user to this
  /// item. Ties, and tags of which the method knows nothing, go by popularity.
  /// @throws InvalidArgument if an index is outside the training data.
  [[nodiscard]] Ranking recommend(Query query, Count count) const;
  /// Why it suggests `tag`, strongest first. Only `auto` and `mix` can tell.
  [[nodiscard]] std::vector<Reason> explain(Query query, Index tag) const;

  /// The recommender that a LiveModel answers with after a write. It shares this one's state, and
  /// `state()` and `taggings()` stay as they are.
  [[nodiscard]] Recommender after(const Revision& revision) const;
  [[nodiscard]] const LiveTaggings& live_taggings() const { return *live_; }

 private:
  [[nodiscard]] Query with_known_tags(Query query) const;

  std::shared_ptr<const RecommenderState> state_;
  std::shared_ptr<const LiveTaggings> live_;
  std::shared_ptr<const Scorer> scorer_;
  /// Whether the scorer knows only the labels of `state_`.
  bool lags_ = false;
};

/// Which taggings are held out.
enum class SplitKind {
  /// A tenth of the taggings, at random.
  random,
  /// The newest tenth of the taggings.
  temporal,
  /// The latest post of each user who has two or more.
  last_post,
};

inline constexpr std::array<std::string_view, 3> kSplitNames{"random", "temporal", "last-post"};

struct RecommenderOptions {
  /// One of `recommender_methods()`.
  std::string method = "auto";
  /// For the methods that have factors: one for all modes, or one each. If empty, 32.
  std::vector<Index> ranks;
  /// For `auto`: signals to do without, from `signal_names()`, to measure what they are worth.
  std::vector<std::string> without;
  std::uint64_t seed = kDefaultSeed;
  /// For `train` and `evaluate`: choose the ranks on held-out training data, split as given.
  bool searches_rank = false;
  std::optional<SplitKind> validation;
  /// For `train`: the modes to predict, of a table of any order. If empty, the data is taggings.
  std::vector<std::string> predicted;
  /// With `predicted`: rows that differ only in this mode come together, like the tags of a post,
  /// and are held out together. "none" names no mode. By default it is one of tags, words or lists.
  std::optional<std::string> together;
};

/// The table of recommenders, which has a row for each decomposition method too.
[[nodiscard]] std::span<const MethodInfo> recommender_methods();

/// @throws InvalidArgument, with the names, if this is not one.
[[nodiscard]] const MethodInfo& recommender_named(std::string_view name);

/// The options that are set.
[[nodiscard]] Settings settings_of(const RecommenderOptions& options);

/// `options` for one of several methods, without those that it does not accept.
[[nodiscard]] RecommenderOptions accepted_by(const MethodInfo& method, RecommenderOptions options);

/// @throws InvalidArgument if an option is wrong, or none of `methods` accepts it.
void require_valid(const RecommenderOptions& options, std::span<const MethodInfo> methods);

[[nodiscard]] std::vector<std::string> recommender_names();
[[nodiscard]] std::vector<std::string> signal_names();

/// The decomposition method whose factors a recommender scores by. It is empty if there is none.
/// @throws InvalidArgument if the recommender is unknown.
[[nodiscard]] std::string_view decomposition_for(std::string_view method);

/// Trains on a user x item x tag tensor. Only the decompositions use its values.
/// @param times nothing, or one for each entry.
/// @throws InvalidArgument if the options do not suit it.
[[nodiscard]] Result<Recommender> train_recommender(const SparseTensor& x,
                                                    std::span<const double> times,
                                                    const RecommenderOptions& options = {},
                                                    const Context& context = {});

/// The recommender for more taggings, with more users, items or tags, and no new training.
/// @param decomposition the old one with the new indices folded in, if the method has one.
[[nodiscard]] Recommender extend(const Recommender& recommender,
                                 std::shared_ptr<const Taggings> taggings,
                                 std::shared_ptr<const Decomposition> decomposition,
                                 const Context& context = {});

}  // namespace cubesvd
