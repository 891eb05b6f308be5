#pragma once

#include "cubesvd/base/report.hpp"
#include "rank/scorer.hpp"

// The decompositions that ranking uses.
namespace cubesvd {

/// The HO-SVD of a model whose method has no factors of its own.
/// @param ranks those that the user gave, if any.
[[nodiscard]] std::shared_ptr<const Decomposition> default_hosvd(const SparseTensor& x,
                                                                 const Shape& ranks,
                                                                 std::uint64_t seed,
                                                                 const Context& context);

/// The factors of a method that scores by the decomposition method of this name.
[[nodiscard]] Result<Decomposition> factors_to_score_by(const SparseTensor& x,
                                                        std::string_view method, const Shape& ranks,
                                                        std::uint64_t seed, const Context& context);

/// @throws InvalidArgument unless there is one of the rows' shape.
[[nodiscard]] const Decomposition& decomposition_of(const RankingSetup& setup);

}  // namespace cubesvd
