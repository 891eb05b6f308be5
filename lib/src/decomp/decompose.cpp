#include "cubesvd/decomp/decompose.hpp"

#include <algorithm>

#include "cubesvd/base/error.hpp"
#include "decomp/methods/sweeps.hpp"

namespace cubesvd {

Settings settings_of(const DecomposeOptions& options, bool is_partial) {
  Settings settings{{"seed", options.seed}};
  if (!options.ranks.empty()) settings["rank"] = options.ranks;
  if (options.energy) settings["energy"] = *options.energy;
  if (options.solver != Solver::automatic)
    settings["solver"] = name_of(options.solver, kSolverNames);
  if (const auto sweeps = options.stopping.max_sweeps)
    settings["iterations"] = static_cast<std::uint64_t>(*sweeps);
  if (options.stopping.tolerance) settings["tolerance"] = *options.stopping.tolerance;
  if (options.restarts) settings["restarts"] = static_cast<std::uint64_t>(*options.restarts);
  if (options.nonnegative) settings["nonnegative"] = true;
  if (is_partial) settings["missing"] = std::string("ignore");
  return settings;
}

void require_valid(const DecomposeOptions& options, bool is_partial) {
  const Method& method = method_named(options.method);
  require_accepted(settings_of(options, is_partial), {&method.info, 1}, decomposition_methods());
  require_valid(options.stopping);
  if (options.energy && !options.ranks.empty())
    throw InvalidArgument("give `rank` or `energy`, not both");
  const bool ranks_differ =
      std::ranges::adjacent_find(options.ranks, std::not_equal_to{}) != options.ranks.end();
  if (method.form == Form::cp && ranks_differ)
    throw InvalidArgument(options.method + " takes one rank for all modes");
}

Result<Decomposition> decompose(const TensorOperator& x, const DecomposeOptions& options,
                                const Context& context, std::vector<Matrix> start) {
  require_valid(options, x.is_partial());
  return method_named(options.method).fit(x, options, context, std::move(start));
}

}  // namespace cubesvd
