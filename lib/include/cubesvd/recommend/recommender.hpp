#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cubesvd/analysis/ranking.hpp"
#include "cubesvd/base/report.hpp"
#include "cubesvd/decomp/decomposition.hpp"
#include "cubesvd/recommend/taggings.hpp"

namespace cubesvd {

/// A post that wants tags. A user or an item that training has not seen is left empty.
struct Query {
  std::optional<Index> user;
  std::optional<Index> item;
  /// The tags that it has already.
  std::vector<Index> given;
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

 private:
  std::shared_ptr<const RecommenderState> state_;
  std::shared_ptr<const Scorer> scorer_;
};

struct RecommenderOptions {
  /// One of `recommender_names()`.
  std::string method = "auto";
  /// For the methods that have factors: one for all modes, or one each. If empty, 32.
  std::vector<Index> ranks;
  /// For `auto`: signals to do without, from `signal_names()`, to measure what they are worth.
  std::vector<std::string> without;
  std::uint64_t seed = kDefaultSeed;
};

[[nodiscard]] std::vector<std::string> recommender_names();
[[nodiscard]] std::vector<std::string> signal_names();

/// Whether the method is a truncation of the HO-SVD, so that one decomposition serves all ranks.
/// @throws InvalidArgument if it is unknown.
[[nodiscard]] bool truncates_hosvd(const std::string& method);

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
