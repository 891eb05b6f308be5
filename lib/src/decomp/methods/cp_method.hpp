#pragma once

#include <fmt/format.h>

#include <algorithm>

#include "cubesvd/base/checked.hpp"
#include "cubesvd/decomp/cp.hpp"
#include "cubesvd/decomp/cp_diagnosis.hpp"
#include "cubesvd/decomp/decompose.hpp"
#include "decomp/methods/rank_plan.hpp"

// CP-ALS, as the table of methods calls it.
namespace cubesvd {

inline Index default_cp_rank(const Shape& shape) {
  constexpr Index kDefaultRank = 10;
  return std::min(most_rank(shape, Form::cp), kDefaultRank);
}

inline Result<Decomposition> fit_cp(const TensorOperator& x, const DecomposeOptions& options,
                                    const Context& context, std::vector<Matrix>&& start) {
  const CpOptions cp_options{options.ranks.empty() ? default_cp_rank(x.shape()) : options.ranks[0],
                             options.nonnegative, options.restarts, options.stopping, options.seed};
  if (!start.empty()) return refine_cp(x, std::move(start), cp_options, context);
  Result<Decomposition> result = cp(x, cp_options, context);
  if (options.ranks.empty())
    result.report.notices.push_back(fmt::format(
        "chose rank {}; set `rank` to change it, or pass `rank=auto`", cp_options.rank));
  return result;
}

inline void assess_cp(const TensorOperator& x, const Decomposition& model, Report& report,
                      const Context& context) {
  // These diagnostics use every cell, so on partial data they would mostly judge filled-in values.
  if (x.is_partial()) return;
  report.measures.core_consistency = core_consistency(x, model.cp(), context);
  if (const auto pairs = degenerate_pairs(model.cp()); !pairs.empty()) {
    report.notices.push_back(
        fmt::format("components {} and {} are degenerate: they mostly cancel each other; lower "
                    "the rank, or pass `nonnegative`",
                    pairs[0][0] + 1, pairs[0][1] + 1));
  }
}

}  // namespace cubesvd
