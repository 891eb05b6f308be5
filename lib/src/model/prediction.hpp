#pragma once

#include "cubesvd/model/model.hpp"

// From labelled data to what a Predictor takes.
namespace cubesvd {

[[nodiscard]] std::optional<Mode> users_mode(const Vocabularies& modes);
/// That mode, or else the first whose name says that it holds people, such as customers.
[[nodiscard]] std::optional<Mode> people_mode(const Vocabularies& modes);

/// Goes by the modes' names, by how they were read, and by the option "together".
[[nodiscard]] TableRoles table_roles(const Vocabularies& modes, const Schema& schema,
                                     const Settings& options);

/// The entries that are not 0.
/// @throws InvalidArgument or DataError if the values cannot be numbers of rows.
[[nodiscard]] std::shared_ptr<const SparseTensor> rows_to_learn(const Dataset& data,
                                                                const Context& context);

[[nodiscard]] std::vector<Mode> predicted_modes(const Vocabularies& modes,
                                                const RecommenderOptions& options);

[[nodiscard]] std::shared_ptr<const Decomposition> hosvd_to_blend(const SparseTensor& rows,
                                                                  const RecommenderOptions& options,
                                                                  const Context& context);

/// A state without parts, for a model that has its labels, its decomposition and any recommender.
/// @param rows null for a recommender's taggings.
[[nodiscard]] PredictorState predictor_state(const Model& model,
                                             std::shared_ptr<const SparseTensor> rows = nullptr);

/// The same for a model whose recommender has this state.
[[nodiscard]] PredictorState predictor_state(const Model& model, const RecommenderState& tags);

}  // namespace cubesvd
