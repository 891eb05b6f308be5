#pragma once

#include "cubesvd/decomp/decompose.hpp"
#include "cubesvd/decomp/hooi.hpp"

// HO-SVD and HOOI, as the table of methods calls them.
namespace cubesvd {

inline HosvdOptions hosvd_options(const DecomposeOptions& options) {
  return {options.ranks, options.energy, options.solver, options.seed};
}

inline Result<Decomposition> fit_hosvd(const TensorOperator& x, const DecomposeOptions& options,
                                       const Context& context, std::vector<Matrix>&& /*start*/) {
  return hosvd(x, hosvd_options(options), context);
}

inline Result<Decomposition> fit_hooi(const TensorOperator& x, const DecomposeOptions& options,
                                      const Context& context, std::vector<Matrix>&& start) {
  return start.empty()
             ? hooi(x, {hosvd_options(options), options.stopping}, context)
             : refine_tucker(x, std::move(start), options.stopping, context, options.seed);
}

}  // namespace cubesvd
