#pragma once

#include <array>
#include <string_view>

#include "cubesvd/decomp/hosvd.hpp"
#include "cubesvd/decomp/stopping.hpp"

// One entry to the three decompositions, for callers that take the method from a user.
namespace cubesvd {

enum class Method { hosvd, hooi, cp };

/// In the order of `Method`.
inline constexpr std::array<std::string_view, 3> kMethodNames{"hosvd", "hooi", "cp"};

/// @throws InvalidArgument, with the names, if this is not one.
[[nodiscard]] Method method_named(std::string_view name);

/// The fields are those of HosvdOptions, HooiOptions and CpOptions.
struct DecomposeOptions {
  Method method = Method::hosvd;
  /// CP has one rank, which is at most 10 if none is given.
  std::vector<Index> ranks;
  std::optional<double> energy;
  Solver solver = Solver::automatic;
  std::uint64_t seed = kDefaultSeed;
  Stopping stopping;
  bool nonnegative = false;
  std::optional<int> restarts;
};

/// @throws InvalidArgument if the method has no use for an option that changes the model.
void require_valid(const DecomposeOptions& options);

/// It throws what the method throws.
/// @param start factors for HOOI or CP to go on from, which then set the ranks.
[[nodiscard]] Result<Decomposition> decompose(const TensorOperator& x,
                                              const DecomposeOptions& options,
                                              const Context& context = {},
                                              std::vector<Matrix> start = {});

}  // namespace cubesvd
