#pragma once

#include <optional>
#include <vector>

#include "cubesvd/base/report.hpp"
#include "cubesvd/decomp/decomposition.hpp"
#include "cubesvd/linalg/lapack.hpp"
#include "cubesvd/spectral/leading_vectors.hpp"
#include "cubesvd/tensor/tensor_operator.hpp"

namespace cubesvd {

/// Give `ranks` or `energy`. With neither, the energy is 0.5 and no rank is above 64.
struct HosvdOptions {
  /// The size of the core along each mode, or one size for all. A rank above the size of its
  /// mode is cut to that, with a notice.
  std::vector<Index> ranks;
  /// The share of ‖X‖² that each mode keeps, in (0, 1].
  std::optional<double> energy;
  Solver solver = Solver::automatic;
  std::uint64_t seed = kDefaultSeed;

  bool operator==(const HosvdOptions&) const = default;
};

/// The truncated higher-order SVD. For a matrix it is the truncated SVD, with a diagonal core.
/// The factors are orthonormal, and the largest entry of each of their columns is positive.
/// @throws InvalidArgument if the options do not suit `x`, or it is partial.
/// @throws LimitExceeded, before it allocates, if the job is over the memory budget.
/// @throws NumericalError if the solver's answer fails its checks.
[[nodiscard]] Result<Decomposition> hosvd(const TensorOperator& x, const HosvdOptions& options = {},
                                          const Context& context = {});

/// The most bytes in use during `hosvd` at these ranks, one per mode, `x` itself included.
[[nodiscard]] double hosvd_memory(const TensorOperator& x, const Shape& ranks,
                                  Solver solver = Solver::automatic, const Context& context = {});

/// The HO-SVD of a matrix as U, Σ and V. The signs of the core's diagonal move into V.
/// @throws InvalidArgument unless the order is 2.
[[nodiscard]] Svd to_svd(const Decomposition& matrix_hosvd);

}  // namespace cubesvd
