#pragma once

#include <vector>

#include "cubesvd/analysis/ranking.hpp"
#include "cubesvd/analysis/usage.hpp"
#include "cubesvd/decomp/decomposition.hpp"

// These make no BLAS call, so any number of threads may use one model at once.
// Each throws InvalidArgument if a mode or an index is outside the model.
namespace cubesvd {

/// Whether `index` shares nothing with the model's components, so that its factor row is noise.
[[nodiscard]] bool says_nothing_of(const Decomposition& model, Mode mode, Index index);

/// The indices nearest to `index`, by the cosine of their factor rows weighted by the singular
/// values. It is empty if the model's components say nothing of `index`.
/// @param usage if given, each cosine is multiplied by the confidence of the index that was found.
[[nodiscard]] Ranking similar_indices(const Decomposition& model, Mode mode, Index index,
                                      Count count, const Usage* usage = nullptr);

/// Latent semantic search: the indices of `target` that best match the weighted `terms` of mode
/// `from`. The result is empty if the components say nothing of the terms. The score is:
/// - if `from` is `target`, the cosine that `similar_indices` uses;
/// - in a CP model, the score of TOPHITS;
/// - in a Tucker model of a matrix, the cosine of latent semantic indexing (LSI);
/// - otherwise the model's value, summed over the remaining modes.
[[nodiscard]] Ranking search_indices(const Decomposition& model, Mode from, const Ranking& terms,
                                     Mode target, Count count);

/// For each mode, the indices to sum over. An empty list stands for all indices.
using Conditions = std::vector<std::vector<Index>>;

/// The indices of `mode` with the highest values in the model, summed over the other modes as
/// `conditions` say.
[[nodiscard]] Ranking rank_indices(const Decomposition& model, Mode mode,
                                   const Conditions& conditions, Count count,
                                   const Allowed& allowed = {});

}  // namespace cubesvd
