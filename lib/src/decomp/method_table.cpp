#include "cubesvd/decomp/decompose.hpp"
#include "decomp/methods/cp_method.hpp"
#include "decomp/methods/poisson.hpp"
#include "decomp/methods/tucker_methods.hpp"

namespace cubesvd {
namespace {

const std::vector<Method>& method_table() {
  static const std::vector<Method> table{
      {{"hosvd",
        "the truncated higher-order SVD",
        {"rank", "energy", "solver=lanczos", "solver=lapack"}},
       Form::tucker,
       &kLeastSquares,
       fit_hosvd},
      {{"hooi",
        "Tucker-ALS, which improves the HO-SVD's fit",
        {"rank", "rank=auto", "energy", "solver=lanczos", "solver=lapack", "tolerance",
         "iterations", "missing=ignore", "ridge"}},
       Form::tucker,
       &kLeastSquares,
       fit_hooi},
      {{"cp",
        "PARAFAC, a sum of rank-one components",
        {"rank", "rank=auto", "tolerance", "iterations", "nonnegative", "restarts",
         "missing=ignore", "ridge"}},
       Form::cp,
       &kLeastSquares,
       fit_cp,
       assess_cp},
      {{"poisson",
        "for counts, components that are shares of the events",
        {"rank", "rank=auto", "tolerance", "iterations", "restarts"}},
       Form::cp,
       &kPoisson,
       fit_poisson},
  };
  return table;
}

}  // namespace

std::span<const MethodInfo> decomposition_methods() {
  static const std::vector<MethodInfo> all = infos_of(method_table());
  return all;
}

const Method& method_named(std::string_view name) {
  return method_table()[find_method(decomposition_methods(), name)];
}

}  // namespace cubesvd
