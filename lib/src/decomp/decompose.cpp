#include "cubesvd/decomp/decompose.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cubesvd/base/checked.hpp"
#include "cubesvd/decomp/cp.hpp"
#include "cubesvd/decomp/hooi.hpp"
#include "decomp/sweeps.hpp"

namespace cubesvd {
namespace {

// No tensor needs more components than it has fibers along its longest mode.
Index default_cp_rank(const Shape& shape) {
  constexpr double kUsual = 10;
  return static_cast<Index>(
      std::clamp(dense_bytes(shape) / dense_bytes(std::max<Index>(std::ranges::max(shape), 1), 1),
                 1.0, kUsual));
}

Result<Decomposition> by_cp(const TensorOperator& x, const DecomposeOptions& options,
                            const Context& context, std::vector<Matrix> start) {
  const CpOptions own{options.ranks.empty() ? default_cp_rank(x.shape()) : options.ranks[0],
                      options.nonnegative, options.restarts, options.stopping, options.seed};
  if (!start.empty()) return refine_cp(x, std::move(start), own, context);
  Result<Decomposition> result = cp(x, own, context);
  if (options.ranks.empty())
    result.report.notices.push_back(
        fmt::format("chose rank {}; set --rank to change it", own.rank));
  return result;
}

}  // namespace

Method method_named(std::string_view name) {
  const auto* found = std::ranges::find(kMethodNames, name);
  if (found == kMethodNames.end())
    throw InvalidArgument(
        fmt::format("the method must be one of {}", fmt::join(kMethodNames, ", ")));
  return static_cast<Method>(found - kMethodNames.begin());
}

void require_valid(const DecomposeOptions& options) {
  require_valid(options.stopping);
  if (options.method != Method::cp) {
    if (options.nonnegative || options.restarts)
      throw InvalidArgument("--nonnegative and --restarts need --method cp");
  } else if (options.energy || std::ranges::adjacent_find(options.ranks, std::not_equal_to{}) !=
                                   options.ranks.end()) {
    throw InvalidArgument("CP takes one rank for all modes, and no energy");
  }
}

Result<Decomposition> decompose(const TensorOperator& x, const DecomposeOptions& options,
                                const Context& context, std::vector<Matrix> start) {
  require_valid(options);
  const HosvdOptions tucker{options.ranks, options.energy, options.solver, options.seed};
  if (options.method == Method::cp) return by_cp(x, options, context, std::move(start));
  if (options.method == Method::hosvd) return hosvd(x, tucker, context);
  return start.empty() ? hooi(x, {tucker, options.stopping}, context)
                       : refine_tucker(x, std::move(start), options.stopping, context);
}

}  // namespace cubesvd
