#include "cubesvd/decomp/decompose.hpp"

#include <algorithm>
#include <cmath>

#include "cubesvd/base/error.hpp"
#include "decomp/methods/best_rank.hpp"
#include "decomp/methods/sweeps.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {

Settings settings_of(const DecomposeOptions& options, bool is_partial) {
  Settings settings{{"seed", options.seed}};
  if (!options.ranks.empty()) settings["rank"] = options.ranks;
  if (options.searches_rank) settings["rank"] = std::string("auto");
  if (options.ridge) settings["ridge"] = *options.ridge;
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

const Method& method_for(const DecomposeOptions& options, bool is_partial) {
  if (!options.method.empty()) return method_named(options.method);
  return method_named(is_partial ? "cp" : "hosvd");
}

void require_valid(const DecomposeOptions& options, bool is_partial) {
  const Method& method = method_for(options, is_partial);
  require_accepted(settings_of(options, is_partial), {&method.info, 1}, decomposition_methods());
  if (is_partial && method.objective->complete == nullptr)
    throw InvalidArgument(std::string(method.info.name) + " cannot take `missing=ignore`");
  require_valid(options.stopping);
  if (options.energy && (options.searches_rank || !options.ranks.empty()))
    throw InvalidArgument("give `rank` or `energy`, not both");
  if (options.searches_rank && !options.ranks.empty())
    throw InvalidArgument("give ranks or `rank=auto`, not both");
  if (options.ridge && !is_partial) throw InvalidArgument("`ridge` needs `missing=ignore`");
  if (const double ridge = options.ridge.value_or(0); !(ridge >= 0 && std::isfinite(ridge)))
    throw InvalidArgument("`ridge` must be 0 or more");
  if (options.restarts.value_or(1) < 1) throw InvalidArgument("there must be at least one start");
  const bool ranks_differ =
      std::ranges::adjacent_find(options.ranks, std::not_equal_to{}) != options.ranks.end();
  if (method.form == Form::cp && ranks_differ)
    throw InvalidArgument(std::string(method.info.name) + " takes one rank for all modes");
}

Result<Decomposition> decompose(const TensorOperator& x, const DecomposeOptions& options,
                                const Context& context, std::vector<Matrix> start) {
  require_valid(options, x.is_partial());
  const Method& method = method_for(options, x.is_partial());
  if (x.is_partial()) {
    DecomposeOptions adjusted = options;
    // With no cell to fill in, a ridge would only spoil the fit that was asked for.
    if (!adjusted.ridge && !adjusted.ranks.empty() &&
        static_cast<double>(x.entries()) == cells_in(x.shape()))
      adjusted.ridge = 0;
    return method.objective->complete(x, method.form, adjusted, context, std::move(start));
  }
  if (options.searches_rank && start.empty()) return fit_at_best_rank(x, method, options, context);
  return method.fit(x, options, context, std::move(start));
}

}  // namespace cubesvd
