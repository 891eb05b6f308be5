#pragma once

#include <memory>
#include <optional>
#include <string>

#include "cubesvd/analysis/owners.hpp"
#include "cubesvd/analysis/usage.hpp"
#include "cubesvd/data/dataset.hpp"
#include "cubesvd/decomp/decompose.hpp"
#include "cubesvd/io/input.hpp"
#include "cubesvd/io/input_options.hpp"
#include "cubesvd/rank/engine.hpp"
#include "cubesvd/rank/options.hpp"

namespace cubesvd {

/// All that a model file holds. No query changes it, so any number of threads may share one.
struct Model {
  /// The method that was requested of `decompose` or `train`.
  std::string method;
  Settings options;
  Vocabularies modes;
  /// The number of entries in the original data, plus those that were folded in.
  Count entries = 0;
  /// Never null. A trained model whose method has no factors of its own gets an HO-SVD.
  /// Its norm and fit refer to the original data.
  std::shared_ptr<const Decomposition> decomposition;
  /// Set if the model was trained, and not only decomposed.
  std::optional<RankingEngine> engine;
  /// The fit after each sweep, if the method is iterative.
  std::vector<double> fits;
  Measures measures;
  /// The name, in `decomposition_methods()`, of the method that made `decomposition`.
  std::string decomposition_method;
  Schema schema;
  /// How many of `entries` came from fold-ins.
  Count folded_entries = 0;
  /// The error on held-out data of each rank that was tried, if the rank was chosen so.
  std::vector<RankError> rank_curve;
  /// For each mode. It is empty for a decomposition from format 1, or of a dense array.
  std::vector<Usage> usage;
  /// Set for a decomposition of sparse data, from format 3 on.
  std::optional<Owners> owners;
  /// The cells that had a value, each with the value 1. It is set for a decomposition that fills in
  /// missing cells, from format 3 on.
  std::shared_ptr<const SparseTensor> known_cells;

  /// Whether it was trained on user x item x tag, to suggest tags.
  [[nodiscard]] bool holds_taggings() const {
    return engine && engine->table().rows.roles.are_taggings;
  }
  /// Whether it was trained on rows with times.
  [[nodiscard]] bool holds_times() const { return engine && engine->table().rows.events; }

  /// Whether each factor column holds shares of a component's events.
  [[nodiscard]] bool counts_events() const {
    return method_named(decomposition_method).objective->counts_events;
  }

  /// Each throws InvalidArgument if there is no such mode.
  [[nodiscard]] const Vocabulary& labels(const ModeRef& mode) const {
    return modes[mode.in(modes)];
  }
  [[nodiscard]] const Matrix& factor(const ModeRef& mode) const {
    return decomposition->factor(mode.in(modes));
  }
};

/// Decomposes labelled data. It throws what the method throws.
[[nodiscard]] Result<Model> decompose(const Dataset& data, const DecomposeOptions& options = {},
                                      const Context& context = {});

/// The same for any tensor, with a label for each index.
[[nodiscard]] Result<Model> decompose(const TensorOperator& x, Vocabularies modes,
                                      const DecomposeOptions& options = {},
                                      const Context& context = {}, Schema schema = {});

/// Returns `reading`, adjusted to reject values that the method cannot take, with their line
/// numbers.
[[nodiscard]] InputOptions suited_to(const DecomposeOptions& method, InputOptions reading);

/// Returns `reading`, adjusted to read what `train` needs under these options.
/// @throws InvalidArgument if taggings are wanted but `reading` names only two modes.
[[nodiscard]] InputOptions suited_to(const RecommenderOptions& training, InputOptions reading);

/// A warning, with the remedy, if the method has spent components on single cells or labels.
[[nodiscard]] std::optional<std::string> describe_dominance(const Model& model);

/// Learns to predict the modes that `options` name. Without any, the modes must be user, item and
/// tag, and it learns to suggest tags and, under `auto`, items.
/// It throws what `train_engine` throws.
[[nodiscard]] Result<Model> train(const Dataset& data, const RecommenderOptions& options = {},
                                  const Context& context = {});

/// The model with more entries, whose new labels go after the known ones. Nothing is trained
/// again: a trained model counts the new rows, and each new label gets the factor row that fits
/// its entries best. Known labels keep their rows. A notice tells of any entries that are not used.
/// @param more in the user's units, with its times already binned and its texts split. Its modes
/// are matched by name, then by role, then in order.
/// @throws InvalidArgument unless it has as many modes, and no weights or scales of its own.
[[nodiscard]] Result<Model> fold_in(const Model& model, const Dataset& more,
                                    const Context& context = {});

/// The same for rows, which are read in the same way as the model's original input.
/// @param options only the differences from the original input, such as other column names.
/// @throws InvalidArgument if the options contradict the model, and what `read_dataset` throws.
[[nodiscard]] Result<Model> fold_in(const Model& model, const Input& more,
                                    InputOptions options = {}, const Context& context = {});

}  // namespace cubesvd
