#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "cubesvd/base/context.hpp"
#include "cubesvd/spectral/gram_operator.hpp"

namespace cubesvd {

enum class Solver {
  /// Whichever is expected to be faster.
  automatic,
  /// Lanczos, unless nearly all vectors are wanted, which it cannot give.
  lanczos,
  lapack,
};

inline constexpr std::array<std::string_view, 3> kSolverNames{"auto", "lanczos", "lapack"};

struct SpectralOptions {
  /// How many vectors to find. If `energy` is set, this is an upper bound.
  Index rank = 1;
  /// Find the fewest vectors whose squared singular values hold this share of ‖A‖².
  std::optional<double> energy;
  Solver solver = Solver::automatic;
  std::uint64_t seed = kDefaultSeed;
  /// Called before the search for `energy` goes on to a higher rank. It may throw to refuse.
  std::function<void(Index)> on_rank;
  /// Set this if the vectors only initialise an iterative method. They are then solved to two
  /// digits, and missing copies of a repeated singular value are not searched for.
  bool is_rough = false;
};

struct LeadingVectors {
  /// One orthonormal column per singular value.
  Matrix vectors;
  /// Largest first. Those below 1e-12 of the largest are 0.
  std::vector<double> singular_values;
  Count operator_calls = 0;
};

/// The leading left singular vectors of the matrix behind `gram`, checked as
/// docs/reference/numerics.md describes: every copy of a repeated value is found.
/// @throws InvalidArgument if the rank is not from 1 to the operator's size, or the energy is
///         not in (0, 1].
/// @throws NumericalError if no answer passes the checks.
[[nodiscard]] LeadingVectors leading_left_vectors(GramOperator& gram,
                                                  const SpectralOptions& options,
                                                  const Context& context = {});

/// The bytes that `leading_left_vectors` needs, beyond the operator's own.
[[nodiscard]] double leading_vectors_memory(Index size, Index rank, Solver solver);

}  // namespace cubesvd
