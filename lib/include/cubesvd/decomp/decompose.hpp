#pragma once

#include <string>

#include "cubesvd/base/options.hpp"
#include "cubesvd/decomp/hosvd.hpp"
#include "cubesvd/decomp/objective.hpp"
#include "cubesvd/decomp/stopping.hpp"

// The table of decomposition methods, and `decompose`, which runs any of them.
namespace cubesvd {

/// The fields are those of HosvdOptions, HooiOptions and CpOptions.
struct DecomposeOptions {
  /// One of `decomposition_methods()`. If empty, "cp" for partial data and else "hosvd".
  std::string method;
  /// CP has one rank. If none is given, it is chosen on held-out cells for partial data, and is at
  /// most 10 for other data.
  std::vector<Index> ranks;
  std::optional<double> energy;
  Solver solver = Solver::automatic;
  std::uint64_t seed = kDefaultSeed;
  Stopping stopping;
  bool nonnegative = false;
  std::optional<int> restarts;
  /// Choose the rank on held-out data.
  bool searches_rank = false;
  /// For partial data: the penalty on the components' weights, in the units of the values. 0 gives
  /// plain least squares. If not given, it is chosen on held-out cells.
  std::optional<double> ridge;
};

/// A row of the table of methods.
struct Method {
  MethodInfo info;
  Form form;
  const Objective* objective;
  /// `start` is empty, or holds factors for a warm start.
  Result<Decomposition> (*fit)(const TensorOperator& x, const DecomposeOptions& options,
                               const Context& context, std::vector<Matrix>&& start);
  /// Optional. It adds measures and notices to the report of a finished model, and is not run on
  /// each window or trial.
  void (*assess)(const TensorOperator& x, const Decomposition& model, Report& report,
                 const Context& context) = nullptr;
};

[[nodiscard]] std::span<const MethodInfo> decomposition_methods();

/// @throws InvalidArgument if there is no such method. The message lists the valid names.
[[nodiscard]] const Method& method_named(std::string_view name);

/// The method that `options` name, or else the default.
[[nodiscard]] const Method& method_for(const DecomposeOptions& options, bool is_partial = false);

/// The options that are set, and "missing" if only the given cells are to be fitted.
[[nodiscard]] Settings settings_of(const DecomposeOptions& options, bool is_partial = false);

/// `decompose` checks this too. Call it first to fail before the data is read.
/// @throws InvalidArgument if the method is unknown, or would ignore an option.
void require_valid(const DecomposeOptions& options, bool is_partial = false);

/// It throws what the method throws.
/// @param start factors to warm-start an iterative method from. They then set the ranks.
[[nodiscard]] Result<Decomposition> decompose(const TensorOperator& x,
                                              const DecomposeOptions& options,
                                              const Context& context = {},
                                              std::vector<Matrix> start = {});

}  // namespace cubesvd
