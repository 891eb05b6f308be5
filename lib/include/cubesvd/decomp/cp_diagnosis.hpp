#pragma once

#include <array>

#include "cubesvd/decomp/decomposition.hpp"
#include "cubesvd/tensor/tensor_operator.hpp"

// Whether the components of a `normalized` CP model can be trusted.
namespace cubesvd {

/// The cosines between the components, as tensors.
[[nodiscard]] Matrix congruences(const CpModel& model);

/// From 0 to 1: the mean cosine of each component with its match in another model of the same rank.
[[nodiscard]] double agreement(const CpModel& one, const CpModel& other);

/// The pairs of components that mostly cancel each other: their congruence is below -0.85.
[[nodiscard]] std::vector<std::array<Index, 2>> degenerate_pairs(const CpModel& model);

/// Whether the Kruskal ranks of the factors add up to at least 2 R + N - 1, for rank R and order N,
/// which makes the components unique. Rank 1 is always unique, and gives true. Returns nothing if
/// the condition is too costly to decide.
[[nodiscard]] std::optional<bool> meets_kruskal_condition(const CpModel& model);

/// How near the best Tucker core for these factors is to the identity, in percent. Near 100 the
/// rank suits `x`; below about 50 it is too high. Nothing if that core has over 2²⁰ cells, or `x`
/// is partial.
[[nodiscard]] std::optional<double> core_consistency(const TensorOperator& x, const CpModel& model,
                                                     const Context& context = {});

}  // namespace cubesvd
