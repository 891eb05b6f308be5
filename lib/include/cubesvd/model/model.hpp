#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "cubesvd/data/dataset.hpp"
#include "cubesvd/decomp/decompose.hpp"
#include "cubesvd/recommend/recommender.hpp"

namespace cubesvd {

/// The options with which a model was made, by their names on the command line.
using Settings =
    std::map<std::string, std::variant<bool, std::uint64_t, double, std::string, Shape>>;

/// All that a model file holds. No query changes it, so any number of threads may share one.
struct Model {
  std::string method;
  Settings options;
  Vocabularies modes;
  /// Of the data that it was made from.
  Count entries = 0;
  /// Never null. A recommender that has no factors of its own gets an HO-SVD, for similarity.
  std::shared_ptr<const Decomposition> decomposition;
  /// Set if the model was trained, and not only decomposed.
  std::optional<Recommender> recommender;
  /// The fit after each sweep, if the method is iterative.
  std::vector<double> fits;
  /// Of a CP model, unless it was too costly: see cp_diagnosis.hpp.
  std::optional<double> core_consistency;
};

/// Decomposes labelled data. It throws what the method throws.
[[nodiscard]] Result<Model> decompose(const Dataset& data, const DecomposeOptions& options = {},
                                      const Context& context = {});

/// The same for any tensor, with a label for each index.
[[nodiscard]] Result<Model> decompose(const TensorOperator& x, Vocabularies modes,
                                      const DecomposeOptions& options = {},
                                      const Context& context = {});

/// Trains a recommender on sparse data with the modes user, item and tag.
/// It throws what `train_recommender` throws.
[[nodiscard]] Result<Model> train(const Dataset& data, const RecommenderOptions& options = {},
                                  const Context& context = {});

/// The model with more entries, whose new labels go after the known ones. Nothing is trained
/// again: a recommender counts the new taggings, and each new label gets the factor row that
/// fits its entries best. Known labels keep their rows.
/// @throws InvalidArgument unless `more` is sparse and has as many modes.
[[nodiscard]] Result<Model> fold_in(const Model& model, const Dataset& more,
                                    const Context& context = {});

}  // namespace cubesvd
